#include "storage/snapshot.h"

#include <algorithm>

#include "core/error.h"
#include "storage/partition/partition.h"

namespace winnow {
namespace {

Error conflict(std::string_view cause) {
  return Error(sqlstate::kSerializationFailure, "could not serialize access: {} meanwhile", cause);
}

std::shared_ptr<const Table> require_table(const Snapshot& snapshot, TableId id) {
  std::shared_ptr<const Table> table = snapshot.find(id);
  if (!table) {
    throw conflict("the table was dropped");
  }
  return table;
}

void add_table(Snapshot& snapshot, Table table) {
  const std::string name = table.schema->name;
  if (!snapshot.tables.emplace(name, std::make_shared<Table>(std::move(table))).second) {
    throw Error(sqlstate::kDuplicateTable, "relation {} already exists", quote_for_message(name));
  }
}

/// A NOT NULL column of `schema` that has a NULL in a partition which is known to fit `earlier`.
const ColumnSchema* find_violated(const Partition& partition, const TableSchema& earlier,
                                  const TableSchema& schema) {
  for (const ColumnSchema& column : schema.columns) {
    const auto position = column.not_null ? earlier.position_of(column.id) : std::nullopt;
    if (!column.not_null || (position && earlier.columns[*position].not_null)) {
      continue;
    }
    const StoredColumn* stored = partition.manifest().find_column(column.id);
    if (stored ? stored->null_count > 0 : !column.absent_value) {
      return &column;
    }
  }
  return nullptr;
}

void apply_change(Snapshot& snapshot, const change::CreateTable& create) {
  add_table(snapshot, {create.schema, {}});
}

void apply_change(Snapshot& snapshot, const change::DropTable& drop) {
  snapshot.tables.erase(require_table(snapshot, drop.table)->schema->name);
}

void apply_change(Snapshot& snapshot, const change::AlterTable& alter) {
  Table table = *require_table(snapshot, alter.table);
  if (*table.schema != *alter.before) {
    throw conflict("the table was altered");
  }
  for (size_t position = 0; position < table.partitions.size(); ++position) {
    if (const auto* column =
            find_violated(*table.partitions[position], *alter.before, *alter.after)) {
      throw Error(sqlstate::kNotNullViolation, "column {} of relation {} contains null values",
                  quote_for_message(column->name), quote_for_message(alter.after->name));
    }
  }
  snapshot.tables.erase(table.schema->name);
  table.schema = alter.after;
  add_table(snapshot, std::move(table));
}

void apply_change(Snapshot& snapshot, const change::ClearTable& clear) {
  const auto before = require_table(snapshot, clear.table);
  if (clear.seen && clear.seen->clear_count != before->clear_count) {
    throw conflict("the table was emptied or rewritten");
  }
  std::vector<std::shared_ptr<const Partition>> unseen;
  for (size_t position = 0; clear.seen && position < before->partitions.size(); ++position) {
    if (!std::ranges::binary_search(clear.seen->partitions, before->partitions[position]->id())) {
      unseen.push_back(before->partitions[position]);
    }
  }
  if (clear.must_leave_empty && !unseen.empty()) {
    throw conflict("rows were added to the table");
  }
  const auto table = std::make_shared<Table>(Table{before->schema, {}, before->clear_count + 1});
  table->partitions.append(unseen);
  snapshot.tables[table->schema->name] = table;
}

void apply_change(Snapshot& snapshot, const change::AddPartitions& add) {
  const auto table = std::make_shared<Table>(*require_table(snapshot, add.table));
  const auto fits = [&](const std::shared_ptr<const Partition>& partition) {
    return add.written_as->rewrite_count == table->schema->rewrite_count &&
           !find_violated(*partition, *add.written_as, *table->schema);
  };
  if (add.written_as && add.written_as != table->schema &&
      !std::ranges::all_of(add.partitions, fits)) {
    throw conflict("the table was altered");
  }
  table->partitions.append(add.partitions);
  snapshot.tables[table->schema->name] = table;
}

bool is_intact(const ViewDefinition::Input& input, const Snapshot& snapshot) {
  const auto table = snapshot.find(input.table);
  if (!table || !input.is_read) {
    return table != nullptr;
  }
  const auto position = table->schema->position_of(input.column);
  return position && table->schema->columns[*position].type == input.type;
}

}  // namespace

void PartitionList::append(std::span<const std::shared_ptr<const Partition>> partitions) {
  while (!partitions.empty()) {
    auto chunk = std::make_shared<Chunk>();
    if (size_ % kChunkSize != 0) {
      *chunk = *chunks_.back();
      chunks_.pop_back();
    }
    const auto taken = partitions.first(std::min(partitions.size(), kChunkSize - chunk->size()));
    chunk->insert(chunk->end(), taken.begin(), taken.end());
    chunks_.push_back(std::move(chunk));
    size_ += taken.size();
    partitions = partitions.subspan(taken.size());
  }
}

change::SeenRows Table::seen_rows() const {
  change::SeenRows seen{clear_count, std::vector<PartitionId>(partitions.size())};
  for (size_t position = 0; position < partitions.size(); ++position) {
    seen.partitions[position] = partitions[position]->id();
  }
  std::ranges::sort(seen.partitions);
  return seen;
}

std::shared_ptr<const Table> Snapshot::find(std::string_view name) const {
  const auto found = tables.find(name);
  return found == tables.end() ? nullptr : found->second;
}

std::shared_ptr<const Table> Snapshot::find(TableId id) const {
  const auto found =
      std::ranges::find(tables, id, [](const auto& entry) { return entry.second->schema->id; });
  return found == tables.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<const TableSchema>> Snapshot::dependent_views(
    TableId table, std::optional<ColumnId> column) const {
  std::vector<std::shared_ptr<const TableSchema>> views;
  const auto add_readers = [&](TableId source, std::optional<ColumnId> source_column) {
    for (const auto& [name, other] : tables) {
      const auto& view = other->schema->view;
      if (view && view->depends_on(source, source_column) &&
          std::ranges::count(views, other->schema) == 0) {
        views.push_back(other->schema);
      }
    }
  };
  add_readers(table, column);
  for (size_t next = 0; next < views.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    add_readers(views[next]->id, std::nullopt);
  }
  return views;
}

void Snapshot::require_sound_views() const {
  const auto intact = [&](const ViewDefinition::Input& input) { return is_intact(input, *this); };
  for (const auto& [name, table] : tables) {
    if (table->schema->view && !std::ranges::all_of(table->schema->view->inputs, intact)) {
      throw conflict(
          fmt::format("view {}, or what it reads, was changed", quote_for_message(name)));
    }
  }
}

void Snapshot::apply(const Change& change) {
  std::visit([this](const auto& step) { apply_change(*this, step); }, change);
}

}  // namespace winnow
