#include "storage/commit_plan.h"

#include <algorithm>
#include <set>

#include "core/time/timestamp.h"
#include "storage/partition/partition.h"

namespace winnow {
namespace {

/// A schema that has changed is retired, and added again as it now is.
void record_schemas(const Snapshot& before, const Snapshot& after, CatalogCommit& record) {
  const auto has = [](const Snapshot& snapshot, const std::shared_ptr<const TableSchema>& schema) {
    const auto table = snapshot.find(schema->name);
    return table && table->schema == schema;
  };
  for (const auto& [name, table] : before.tables) {
    if (!has(after, table->schema)) {
      record.retired_tables.push_back(table->schema->id);
    }
  }
  for (const auto& [name, table] : after.tables) {
    if (!has(before, table->schema)) {
      record.added_tables.push_back(*table->schema);
    }
  }
}

void record_partitions(const Table& earlier, const Table& later, CommitPlan& plan) {
  CatalogCommit& record = plan.record;
  for (const auto& [before, after] : PartitionList::compare(earlier.partitions, later.partitions)) {
    if (before && before->deleted) {
      record.retired_vectors.push_back(before->id);
    }
    if (after && after->deleted) {
      plan.vectors[after->id] = after->deleted;
    }
    if (after && !before) {
      record.added_partitions.push_back(
          {later.schema->id, after->place, after->partition->record()});
      plan.added.push_back(after->partition);
    } else if (before && !after) {
      const TableSchema& schema = *earlier.schema;
      const bool is_merged =
          std::ranges::count(plan.merged, before->partition, &change::Merge::Input::partition) > 0;
      record.retired_partitions.push_back(before->id);
      plan.retired.push_back(before->partition);
      const std::optional<int64_t> deleted_at = first_deletion(*before, schema);
      plan.removals.push_back({before->id, schema.id, schema.name, record.number,
                               is_merged ? deleted_at : deleted_at.value_or(current_time())});
    }
  }
}

/// A partition that the commit both adds and deletes never enters the catalog, but a cursor that
/// outlives the transaction may keep it on the disk.
void record_short_lived(const change::AddPartitions& change, const std::set<PartitionId>& listed,
                        CommitPlan& plan) {
  for (const auto& partition : change.partitions) {
    if (!listed.contains(partition->id())) {
      plan.retired.push_back(partition);
      plan.removals.push_back({partition->id(), change.table,
                               change.written_as ? change.written_as->name : "", plan.record.number,
                               current_time()});
    }
  }
}

}  // namespace

CommitPlan CommitPlan::make(const Snapshot& last, std::vector<Change> changes) {
  CommitPlan plan;
  plan.next = std::make_shared<Snapshot>(last);
  plan.record.number = ++plan.next->commit_number;

  std::set<TableId> targets;
  for (Change& change : changes) {
    if (const TableId* target = target_of(change)) {
      targets.insert(*target);
    }
    plan.next->apply(change);
    if (const auto* merge = std::get_if<change::Merge>(&change)) {
      plan.merged.insert(plan.merged.end(), merge->inputs.begin(), merge->inputs.end());
    }
  }

  const Table none;
  for (const TableId target : targets) {
    const auto before = last.find(target);
    const auto after = plan.next->find(target);
    record_partitions(before ? *before : none, after ? *after : none, plan);
  }
  std::set<PartitionId> listed;
  for (const TablePartition& added : plan.record.added_partitions) {
    listed.insert(added.record.id);
  }
  for (const Change& change : changes) {
    if (const auto* add = std::get_if<change::AddPartitions>(&change)) {
      record_short_lived(*add, listed, plan);
    }
  }

  const auto changes_a_schema = [](const Change& change) {
    return std::holds_alternative<change::CreateTable>(change) ||
           std::holds_alternative<change::AlterTable>(change) ||
           std::holds_alternative<change::DropTable>(change);
  };
  if (std::ranges::any_of(changes, changes_a_schema)) {
    plan.next->require_sound_views();
    record_schemas(last, *plan.next, plan.record);
  }
  return plan;
}

bool CommitPlan::only_frees_room() const {
  return added.empty() && vectors.empty() && record.receipts.empty() &&
         record.added_tables.size() <= record.retired_tables.size();
}

}  // namespace winnow
