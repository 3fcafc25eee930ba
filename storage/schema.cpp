#include "storage/schema.h"

#include <algorithm>
#include <set>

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

void require_storable(const TableDefinition::Column& column) {
  require_valid_name(column.name, "column");
  if (column.name == kPartitionIdColumn) {
    throw Error(sqlstate::kDuplicateColumn, "column name {} conflicts with a system column name",
                quote_for_message(column.name));
  }
  if (column.type.id == TypeId::kUnknown) {
    throw not_supported(fmt::format("a column of type {}", column.type.name()));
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

TableSchema make_schema(const TableDefinition& definition) {
  require_valid_name(definition.name, "table");
  if (definition.columns.empty()) {
    throw not_supported("a table without columns");
  }
  if (definition.columns.size() > limits::kMaxTableColumns) {
    throw Error(sqlstate::kTooManyColumns, "tables can have at most {} columns",
                limits::kMaxTableColumns);
  }
  if (const auto rate = definition.false_rate_pct; rate && !(*rate > 0 && *rate < 100)) {
    throw Error(sqlstate::kInvalidParameterValue,
                "false_rate_pct must be above 0 and below 100, and is {}", *rate);
  }

  TableSchema schema;
  schema.name = definition.name;
  schema.false_rate_pct = definition.false_rate_pct;
  std::set<std::string_view> names;
  for (const TableDefinition::Column& column : definition.columns) {
    require_storable(column);
    if (!names.insert(column.name).second) {
      throw Error(sqlstate::kDuplicateColumn, "column {} specified more than once",
                  quote_for_message(column.name));
    }
    schema.columns.push_back({.id = static_cast<ColumnId>(schema.columns.size() + 1),
                              .name = column.name,
                              .type = column.type,
                              .indexed = is_indexable(column.type) && !column.not_indexed,
                              .not_null = column.not_null,
                              .modifier = column.modifier});
  }
  schema.time_column = choose_time_column(schema.columns, definition.time_column);
  return schema;
}

}  // namespace winnow
