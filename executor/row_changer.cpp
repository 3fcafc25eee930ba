#include "executor/row_changer.h"

#include "planner/binder/binder.h"

namespace winnow {

void RowChanger::append(const Batch& rows) {
  Selection changed = note_deleted(rows);
  row_count_ += changed.size();
  if (!writer_) {
    return;
  }
  const VectorReader<bool> adds_row = rows.columns[BoundRowChange::kAddsRow].reader<bool>();
  keep_rows(changed, [&](uint32_t row) { return adds_row[row]; });
  const Batch values{{rows.columns.begin() + BoundRowChange::kFirstValue, rows.columns.end()},
                     rows.row_count};
  if (!changed.empty()) {
    writer_->append(changed.size() == rows.row_count ? values : values.take(changed));
  }
}

Selection RowChanger::note_deleted(const Batch& rows) {
  const auto partitions = rows.columns[BoundRowChange::kPartition].reader<int64_t>();
  const auto positions = rows.columns[BoundRowChange::kPosition].reader<int64_t>();
  auto last = deleted_.end();
  Selection fresh = select_all(rows.row_count);
  keep_rows(fresh, [&](uint32_t row) {
    if (positions.is_null(row)) {
      return true;
    }
    if (const auto id = static_cast<PartitionId>(partitions[row]);
        last == deleted_.end() || last->first != id) {
      last = deleted_.try_emplace(id).first;
    }
    const bool is_new = last->second.add(positions[row]);
    deleted_count_ += is_new ? 1 : 0;
    return is_new;
  });
  if (fresh.size() < rows.row_count && repeats_ == Repeats::kRefuse) {
    throw Error(sqlstate::kCardinalityViolation, "MERGE command cannot affect row a second time")
        .with_hint("Ensure that not more than one source row matches any one target row.");
  }
  return fresh;
}

std::vector<Change> RowChanger::finish() {
  std::vector<Change> changes;
  if (writer_ && writer_->row_count() > 0) {
    changes.emplace_back(writer_->finish());
  }
  change::DeleteRows deletion{table_->schema->id, {}, table_->last_deletion};
  for (const ListedPartition& listed : table_->partitions) {
    if (const auto found = deleted_.find(listed.id); found != deleted_.end()) {
      deletion.rows.push_back({listed.partition->trail(), std::move(found->second)});
    }
  }
  WINNOW_CHECK(deletion.rows.size() == deleted_.size());
  if (!deletion.rows.empty()) {
    changes.emplace_back(std::move(deletion));
  }
  return changes;
}

}  // namespace winnow
