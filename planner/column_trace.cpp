#include "planner/column_trace.h"

#include <algorithm>

#include "functions/casts.h"

namespace winnow {

ColumnTrace::ColumnTrace(Plan& plan) : lineages_(plan.variable_count + 1) {
  for (const auto& [variable, origin] : plan.view_columns) {
    lineages_[variable].origin = origin;
  }
  plan.for_each_written_query(
      [&](Query& query) { query.root.for_each_node([&](const PlanNode& node) { follow(node); }); });
}

ColumnTrace::Lineage ColumnTrace::of(const Expression& value) const {
  if (value.function == &modifier_function()) {
    return {TypeModifier{static_cast<int32_t>(value.arguments[1]->value.as<int64_t>()),
                         static_cast<int32_t>(value.arguments[2]->value.as<int64_t>())}};
  }
  return value.kind == Expression::Kind::kColumn ? of(value.number) : Lineage();
}

// A view's column comes from the view, and not from the table behind it.
void ColumnTrace::note(const Variable& variable, Lineage lineage) {
  Lineage& noted = lineages_[variable.id];
  noted = {lineage.modifier, noted.origin ? noted.origin : lineage.origin};
}

void ColumnTrace::follow(const PlanNode& node) {
  if (const auto* scan = node.as<plan::Scan>()) {
    for (const plan::Scan::Column& column : scan->columns) {
      note(column.variable,
           {column.schema.modifier, ColumnOrigin{scan->table->schema->id, column.schema.id}});
    }
  } else if (const auto* shared = node.as<plan::SharedScan>()) {
    for (const plan::SharedScan::Column& column : shared->columns) {
      note(column.variable, of(column.source.id));
    }
  } else if (const auto* project = node.as<plan::Project>()) {
    follow(project->columns);
  } else if (const auto* aggregate = node.as<plan::Aggregate>()) {
    follow(aggregate->keys);
  } else if (const auto* values = node.as<plan::Values>()) {
    follow(values->columns, values->rows);
  } else if (const auto* append = node.as<plan::Append>()) {
    follow(append->columns, append->sources);
  }
}

void ColumnTrace::follow(std::span<const plan::Computed> columns) {
  for (const auto& [variable, value] : columns) {
    note(variable, of(*value));
  }
}

void ColumnTrace::follow(std::span<const Variable> columns, std::span<const Expressions> rows) {
  for (size_t column = 0; column < columns.size() && !rows.empty(); ++column) {
    const std::optional<TypeModifier> first = of(*rows.front()[column]).modifier;
    const auto agrees = [&](const Expressions& row) { return of(*row[column]).modifier == first; };
    note(columns[column], {std::ranges::all_of(rows, agrees) ? first : std::nullopt});
  }
}

}  // namespace winnow
