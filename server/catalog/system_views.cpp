#include "server/catalog/system_views.h"

#include <algorithm>

#include "core/types/modifier.h"
#include "server/catalog/activity_views.h"
#include "storage/partition/partition.h"

namespace winnow {
namespace {

template <typename Visitor>
void for_each_partition(const Snapshot& snapshot, Visitor visit) {
  for (const auto& [name, table] : snapshot.tables) {
    for (const ListedPartition& listed : table->partitions) {
      visit(*table->schema, listed);
    }
  }
}

void list_tables(const SystemState& state, RowWriter& rows) {
  for (const auto& [name, table] : state.snapshot->tables) {
    if (table->schema->view) {
      continue;
    }
    uint64_t row_count = 0;
    uint64_t deleted_rows = 0;
    uint64_t bytes = 0;
    for (const ListedPartition& listed : table->partitions) {
      const PartitionRecord& record = listed.partition->record();
      row_count += listed.live_count();
      deleted_rows += listed.deleted_count();
      bytes += record.manifest_bytes + record.index_bytes + record.data_bytes;
    }
    const std::optional<Retention>& retention = table->schema->retention;
    rows.add(name, table->partitions.size(), row_count, bytes, table->schema->false_rate_pct,
             deleted_rows, retention ? std::optional(retention->text()) : std::nullopt,
             table->schema->drifts, table->schema->deduplicates);
  }
}

void list_views(const SystemState& state, RowWriter& rows) {
  for (const auto& [name, table] : state.snapshot->tables) {
    if (const std::optional<ViewDefinition>& view = table->schema->view) {
      rows.add(name, view->query.text);
    }
  }
}

void list_columns(const SystemState& state, RowWriter& rows) {
  for (const auto& [name, table] : state.snapshot->tables) {
    size_t position = 0;
    for (const ColumnSchema& column : table->schema->columns) {
      rows.add(name, ++position, column.name, declared_name(column.type, column.modifier),
               column.indexed, column.not_null, column.id == table->schema->time_column,
               column.default_value ? std::optional(column.default_value->text) : std::nullopt);
    }
  }
}

void list_partitions(const SystemState& state, RowWriter& rows) {
  for_each_partition(*state.snapshot, [&](const TableSchema& table, const ListedPartition& listed) {
    const Partition& partition = *listed.partition;
    const PartitionRecord& record = partition.record();
    const auto fault = listed.fault() ? std::optional(listed.fault()->message()) : std::nullopt;
    rows.add(table.name, record.id, partition.paths().folder, record.format_version,
             record.row_count, listed.deleted_count(), record.min_time, record.max_time,
             record.manifest_bytes, record.index_bytes, record.data_bytes, fault);
  });
}

void list_filters(const SystemState& state, RowWriter& rows) {
  for_each_partition(*state.snapshot, [&](const TableSchema& table, const ListedPartition& listed) {
    const Partition& partition = *listed.partition;
    if (partition.fault()) {
      return;
    }
    for (const StoredKeys& keys : partition.manifest().keys) {
      if (const auto position = table.position_of(keys.column); position && keys.filter) {
        const FilterShape& shape = keys.filter->shape;
        rows.add(table.name, partition.id(), table.columns[*position].name, name_of(keys.kind),
                 keys.key_count, shape.bytes, shape.hash_funcs, shape.expected_false_rate,
                 shape.capped, partition.filter(keys) != nullptr);
      }
    }
  });
}

void list_settings(const SystemState& state, RowWriter& rows) {
  for (const SettingInForce& setting : state.settings) {
    rows.add(setting.name, setting.value, setting.source, setting.description);
  }
}

std::vector<View> storage_views() {
  return {
      {"tables",
       {{"table_name", kText},
        {"partitions", kBigInt},
        {"row_count", kBigInt},
        {"bytes", kBigInt},
        {"false_rate_pct", kDouble},
        {"deleted_rows", kBigInt},
        {"retention", kText},
        {"drift", kBoolean},
        {"deduplicate", kBoolean}},
       list_tables},
      {"views", {{"view_name", kText}, {"definition", kText}}, list_views},
      {"columns",
       {{"table_name", kText},
        {"position", kInteger},
        {"column_name", kText},
        {"type", kText},
        {"indexed", kBoolean},
        {"not_null", kBoolean},
        {"is_time_column", kBoolean},
        {"default_value", kText}},
       list_columns},
      {"partitions",
       {{"table_name", kText},
        {"partition_id", kBigInt},
        {"path", kText},
        {"format_version", kInteger},
        {"row_count", kBigInt},
        {"deleted_rows", kBigInt},
        {"min_time", kTimestampTz},
        {"max_time", kTimestampTz},
        {"manifest_bytes", kBigInt},
        {"index_bytes", kBigInt},
        {"data_bytes", kBigInt},
        {"fault", kText}},
       list_partitions},
      {"bloom_filters",
       {{"table_name", kText},
        {"partition_id", kBigInt},
        {"column_name", kText},
        {"kind", kText},
        {"distinct_values", kBigInt},
        {"bytes", kBigInt},
        {"hash_funcs", kInteger},
        {"expected_false_rate", kDouble},
        {"capped", kBoolean},
        {"in_memory", kBoolean}},
       list_filters},
      {"settings",
       {{"name", kText}, {"value", kText}, {"source", kText}, {"description", kText}},
       list_settings},
  };
}

}  // namespace

const std::vector<View>& system_views() {
  static const std::vector<View> all = [] {
    std::vector<View> views = storage_views();
    std::ranges::move(own_activity_views(), std::back_inserter(views));
    return views;
  }();
  return all;
}

const View* find_system_view(std::string_view name) {
  const auto found = std::ranges::find(system_views(), name, &View::name);
  return found == system_views().end() ? nullptr : &*found;
}

}  // namespace winnow
