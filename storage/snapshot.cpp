#include "storage/snapshot.h"

#include <algorithm>

#include "core/error.h"
#include "core/time/timestamp.h"
#include "storage/partition/live_row_reader.h"
#include "storage/partition/widening.h"
#include "storage/row_changes.h"

namespace winnow {
namespace {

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

bool has_live_null(const ListedPartition& listed, const ColumnSchema& column) {
  const Manifest& manifest = listed.partition->manifest();
  const StoredColumn* stored = manifest.find_column(column.id);
  if (!stored) {
    return !column.absent_value;
  }
  if (stored->null_count == 0 || stored->null_count > listed.deleted_count()) {
    return stored->null_count > 0;
  }
  LiveRowReader reader(listed, {&column, 1});
  while (const std::optional<Batch> batch = reader.next()) {
    for (size_t row = 0; row < batch->row_count; ++row) {
      if (batch->columns.front().is_null(row)) {
        return true;
      }
    }
  }
  return false;
}

/// A NOT NULL column of `schema` that has a NULL in a partition which is known to fit `earlier`.
const ColumnSchema* find_violated(const ListedPartition& listed, const TableSchema& earlier,
                                  const TableSchema& schema) {
  for (const ColumnSchema& column : schema.columns) {
    const auto position = column.not_null ? earlier.position_of(column.id) : std::nullopt;
    if (!column.not_null || (position && earlier.columns[*position].not_null)) {
      continue;
    }
    if (has_live_null(listed, column)) {
      return &column;
    }
  }
  return nullptr;
}

/// Whether a partition that is known to fit `earlier` keeps its values under `schema`.
bool survives_widening(const ListedPartition& listed, const TableSchema& earlier,
                       const TableSchema& schema) {
  return std::ranges::all_of(schema.columns, [&](const ColumnSchema& column) {
    const auto position = column.type == kDouble ? earlier.position_of(column.id) : std::nullopt;
    return !position || !is_widening(earlier.columns[*position].type, column.type) ||
           may_widen(*listed.partition, column.id);
  });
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
  for (const ListedPartition& listed : table.partitions) {
    if (const auto* column = find_violated(listed, *alter.before, *alter.after)) {
      throw Error(sqlstate::kNotNullViolation, "column {} of relation {} contains null values",
                  quote_for_message(column->name), quote_for_message(alter.after->name));
    }
    if (!survives_widening(listed, *alter.before, *alter.after)) {
      throw conflict("rows were added to the table");
    }
  }
  for (const ColumnSchema& column : alter.after->columns) {
    const auto before = alter.before->position_of(column.id);
    if (before && alter.before->columns[*before].absent_value && !column.absent_value &&
        alter.before->rewrite_count == alter.after->rewrite_count) {
      if (!table.stores_everywhere(column.id)) {
        throw conflict("rows were added to the table");
      }
      table.last_required_column = std::max(table.last_required_column, column.id);
    }
  }
  snapshot.tables.erase(table.schema->name);
  table.schema = alter.after;
  add_table(snapshot, std::move(table));
}

void apply_change(Snapshot& snapshot, const change::AddPartitions& add) {
  const auto table = std::make_shared<Table>(*require_table(snapshot, add.table));
  std::vector<ListedPartition> added;
  added.reserve(add.partitions.size());
  for (const auto& partition : add.partitions) {
    added.push_back({partition, nullptr, partition->id(), table->next_place++});
  }
  const auto fits = [&](const ListedPartition& listed) {
    return add.written_as->rewrite_count == table->schema->rewrite_count &&
           add.written_as->last_column_id >= table->last_required_column &&
           !find_violated(listed, *add.written_as, *table->schema) &&
           survives_widening(listed, *add.written_as, *table->schema);
  };
  if (add.written_as && add.written_as != table->schema && !std::ranges::all_of(added, fits)) {
    throw conflict("the table was altered");
  }
  table->partitions.append(added);
  snapshot.tables[table->schema->name] = table;
}

template <typename RowChange>
void apply_change(Snapshot& snapshot, const RowChange& change) {
  const auto table = std::make_shared<Table>(*require_table(snapshot, change.table));
  change_rows(*table, change, {snapshot.commit_number, current_time()});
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

uint64_t Table::live_count() const {
  uint64_t count = 0;
  for (const ListedPartition& listed : partitions) {
    count += listed.live_count();
  }
  return count;
}

bool Table::stores_everywhere(ColumnId column) const {
  for (const ListedPartition& listed : partitions) {
    if (listed.partition->fault() || !listed.partition->manifest().find_column(column)) {
      return false;
    }
  }
  return true;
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
