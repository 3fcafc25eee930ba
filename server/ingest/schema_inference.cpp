#include "server/ingest/schema_inference.h"

#include <algorithm>
#include <utility>

#include "core/limits.h"
#include "core/text.h"
#include "server/ingest/column_names.h"
#include "server/ingest/epoch.h"

namespace winnow {

SchemaInference::SchemaInference(std::span<const std::string> names) {
  for (const std::string& name : names) {
    positions_.emplace(name, columns_.size());
    columns_.emplace_back().name = name;
  }
}

void SchemaInference::observe(RowReader& reader) {
  for (std::vector<Field> fields; reader.next(fields);) {
    const uint64_t line = reader.line();
    has_rows_ = true;
    for (const Field& field : fields) {
      Column& column = column_for(field, line);
      if (std::exchange(column.last_line, line) == line) {
        throw repeated_field(line, field);
      }
      if (field.kind != FieldKind::kNull) {
        column.observe(field);
      }
    }
  }
}

TableDefinition SchemaInference::define_table(std::string name) const {
  TableDefinition table;
  table.name = std::move(name);

  // In a file that writes 17,52 there is no telling whether 47.142 is a fraction or thousands.
  const bool has_decimal_commas = std::ranges::any_of(columns_, [](const Column& column) {
    return column.shapes.has(Shape::kCommaFraction) && !column.shapes.has(Shape::kOther);
  });
  for (const Column& column : columns_) {
    const Type type = column.shapes.type();
    table.columns.push_back(
        {.name = column.name, .type = has_decimal_commas && type == kDouble ? kText : type});
  }
  choose_time_column(table);
  return table;
}

void SchemaInference::Column::observe(const Field& field) {
  if (shapes.has(Shape::kOther) && !only_times_and_epochs) {
    return;
  }
  const Shape shape = shape_of(field);
  shapes.add(shape);
  if (only_times_and_epochs && shape != Shape::kTime) {
    const std::optional<Epoch> epoch = try_parse_epoch(trim(field.text));
    only_times_and_epochs = epoch.has_value();
    has_nanoseconds = has_nanoseconds || (epoch && epoch->was_nanoseconds);
  }
}

SchemaInference::Column& SchemaInference::column_for(const Field& field, uint64_t line) {
  if (const auto known = positions_.find(field.name); known != positions_.end()) {
    return columns_[known->second];
  }
  if (field.name.empty()) {
    throw at_line(line, Error(sqlstate::kInvalidName, "the field with the value {} has no name",
                              quote_for_message(field.text)));
  }
  if (columns_.size() == limits::kMaxTableColumns) {
    throw at_field(line, field.name,
                   Error(sqlstate::kTooManyColumns, "tables can have at most {} columns",
                         limits::kMaxTableColumns));
  }
  positions_.emplace(field.name, columns_.size());
  columns_.emplace_back().name = field.name;
  return columns_.back();
}

void SchemaInference::choose_time_column(TableDefinition& table) const {
  for (const std::string_view name : kTimeColumnNames) {
    const auto named = std::ranges::find_if(columns_, [&](const Column& column) {
      return equals_ignoring_case(column.name, name) && column.holds_times_or_epochs() &&
             !column.has_nanoseconds;
    });
    if (named != columns_.end()) {
      table.columns[named - columns_.begin()].type = kTimestampTz;
      table.time_column = named->name;
      return;
    }
  }

  const auto written =
      std::ranges::find(table.columns, kTimestampTz, &TableDefinition::Column::type);
  if (written != table.columns.end()) {
    table.time_column = written->name;
    return;
  }

  const auto is_epoch = [](const Column& column) {
    return column.shapes.type() == kBigInt && column.holds_times_or_epochs() &&
           suggests_time(column.name);
  };
  auto source = std::ranges::find_if(columns_, [&](const Column& column) {
    return is_epoch(column) && std::ranges::count(kTimeColumnNames, to_lower(column.name)) > 0;
  });
  if (source == columns_.end()) {
    source = std::ranges::find_if(columns_, is_epoch);
  }
  if (source != columns_.end() && !positions_.contains(kDerivedTimeColumn)) {
    table.time_column = kDerivedTimeColumn;
    table.columns.insert(table.columns.begin() + (source - columns_.begin()) + 1,
                         {.name = *table.time_column, .type = kTimestampTz});
  }
}

}  // namespace winnow
