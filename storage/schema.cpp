#include "storage/schema.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"

namespace winnow {
namespace {

void require_valid_name(std::string_view name, std::string_view kind) {
  if (name.empty() || find_invalid_text(name) != std::string_view::npos) {
    throw Error(sqlstate::kInvalidName, "{} is not a valid {} name", quote_for_message(name), kind);
  }
}

std::optional<ColumnId> choose_time_column(const std::vector<ColumnSchema>& columns,
                                           const std::optional<std::string>& name) {
  if (!name) {
    const auto first = std::ranges::find_if(
        columns, [](const ColumnSchema& column) { return column.type.is_time(); });
    return first == columns.end() ? std::nullopt : std::optional(first->id);
  }
  const auto named = std::ranges::find(columns, *name, &ColumnSchema::name);
  if (named == columns.end()) {
    throw Error(sqlstate::kUndefinedColumn, "time_column {} is not a column of the table",
                quote_for_message(*name));
  }
  if (!named->type.is_time()) {
    throw Error(sqlstate::kDatatypeMismatch, "time_column {} is of type {}, not a timestamp",
                quote_for_message(*name), named->type.name());
  }
  return named->id;
}

}  // namespace

std::optional<size_t> TableSchema::position_of(ColumnId column) const {
  const auto found = std::ranges::find(columns, column, &ColumnSchema::id);
  return found == columns.end() ? std::nullopt : std::optional<size_t>(found - columns.begin());
}

bool ViewDefinition::depends_on(TableId table, std::optional<ColumnId> column) const {
  return std::ranges::any_of(inputs, [&](const Input& input) {
    return input.table == table && (!column || (input.is_read && input.column == column));
  });
}

void require_free_name(std::string_view column_name, const TableSchema& schema) {
  require_valid_name(column_name, "column");
  if (column_name == kPartitionIdColumn) {
    throw Error(sqlstate::kDuplicateColumn, "column name {} conflicts with a system column name",
                quote_for_message(column_name));
  }
  if (std::ranges::count(schema.columns, column_name, &ColumnSchema::name) > 0) {
    throw Error(sqlstate::kDuplicateColumn, "column {} specified more than once",
                quote_for_message(column_name));
  }
}

ColumnSchema& add_column(const TableDefinition::Column& column, TableSchema& schema) {
  if (schema.columns.size() == limits::kMaxTableColumns) {
    throw Error(sqlstate::kTooManyColumns, "tables can have at most {} columns",
                limits::kMaxTableColumns);
  }
  require_free_name(column.name, schema);
  if (!column.type.is_storable()) {
    throw not_supported(fmt::format("a column of type {}", column.type.name()));
  }
  schema.columns.push_back({.id = ++schema.last_column_id,
                            .name = column.name,
                            .type = column.type,
                            .indexed = is_indexable(column.type) && !column.not_indexed,
                            .not_null = column.not_null,
                            .modifier = column.modifier,
                            .default_value = column.default_value});
  return schema.columns.back();
}

void require_valid_options(const TableSchema& schema) {
  if (const auto rate = schema.false_rate_pct; rate && !(*rate > 0 && *rate < 100)) {
    throw Error(sqlstate::kInvalidParameterValue,
                "false_rate_pct must be above 0 and below 100, and is {}", *rate);
  }
  if (schema.retention && !schema.time_column) {
    throw Error(sqlstate::kInvalidParameterValue,
                "table {} cannot have a retention without a time column",
                quote_for_message(schema.name));
  }
}

TableSchema make_schema(const TableDefinition& definition) {
  require_valid_name(definition.name, "table");
  if (definition.columns.empty()) {
    throw not_supported("a table without columns");
  }

  TableSchema schema;
  schema.name = definition.name;
  schema.false_rate_pct = definition.false_rate_pct;
  for (const TableDefinition::Column& column : definition.columns) {
    add_column(column, schema);
  }
  schema.time_column = choose_time_column(schema.columns, definition.time_column);
  schema.retention = definition.retention;
  schema.drifts = definition.drifts;
  schema.deduplicates = definition.deduplicates;
  require_valid_options(schema);
  return schema;
}

}  // namespace winnow
