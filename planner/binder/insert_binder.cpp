#include <algorithm>

#include "planner/binder/binder.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/type_names.h"

namespace winnow {
namespace {

/// Where in the table each value of a row goes.
std::vector<size_t> find_targets(const ast::Insert& insert, const std::vector<Variable>& columns) {
  std::vector<size_t> targets;
  for (const ast::Name& name : insert.columns) {
    const std::optional<size_t> position = find_column(name, columns);
    if (!position) {
      throw Error(sqlstate::kUndefinedColumn, "column {} of relation {} does not exist",
                  quote_for_message(name.text), quote_for_message(insert.table.back().text))
          .at(name.offset);
    }
    if (std::ranges::count(targets, *position) > 0) {
      throw Error(sqlstate::kDuplicateColumn, "column {} specified more than once",
                  quote_for_message(name.text))
          .at(name.offset);
    }
    targets.push_back(*position);
  }

  const std::vector<ast::Expression>& row = insert.rows.front();
  while (insert.columns.empty() && targets.size() < std::min(row.size(), columns.size())) {
    targets.push_back(targets.size());
  }
  if (row.size() > targets.size()) {
    throw Error(sqlstate::kSyntaxError, "INSERT has more expressions than target columns")
        .at(row[targets.size()].offset);
  }
  if (row.size() < targets.size()) {
    throw Error(sqlstate::kSyntaxError, "INSERT has more target columns than expressions")
        .at(insert.columns[row.size()].offset);
  }
  return targets;
}

ExpressionPointer default_of(const Variable& column) {
  return make_constant(Value(column.type));
}

ExpressionPointer bind_value(const ast::Expression& syntax, const ColumnSchema& column,
                             BindContext& context) {
  if (syntax.kind == ast::Expression::Kind::kDefault) {
    return make_constant(Value(column.type));
  }
  return at_offset(syntax.offset, [&] {
    const Scope no_columns;
    const ExpressionPointer bound = ExpressionBinder(context, no_columns, "VALUES").bind(syntax);
    ExpressionPointer value =
        try_convert(bound, {column.type, column.modifier}, CastContext::kAssignment, context);
    if (!value) {
      throw Error(sqlstate::kDatatypeMismatch,
                  "column {} is of type {} but expression is of type {}",
                  quote_for_message(column.name), column.type.name(), bound->type.name())
          .with_hint("You will need to rewrite or cast the expression.");
    }
    return value;
  });
}

}  // namespace

BoundInsert bind_insert(const ast::Insert& insert, BindContext& context) {
  const auto table = resolve_table(insert.table, context.snapshot)->schema;
  std::vector<Variable> columns;
  plan::Project whole_rows;
  for (const ColumnSchema& column : table->columns) {
    columns.push_back(context.make_variable(column.type, column.name));
    whole_rows.columns.push_back({columns.back(), default_of(columns.back())});
  }

  plan::Values values;
  const std::vector<size_t> targets = find_targets(insert, columns);
  for (const size_t target : targets) {
    values.columns.push_back(columns[target]);
    whole_rows.columns[target].expression = make_column(columns[target]);
  }
  for (const std::vector<ast::Expression>& written : insert.rows) {
    context.functions.check_interruption();
    if (written.size() != values.columns.size()) {
      throw Error(sqlstate::kSyntaxError, "VALUES lists must all be the same length")
          .at(written.front().offset);
    }
    Expressions& row = values.rows.emplace_back(written.size());
    for (size_t index = 0; index < written.size(); ++index) {
      row[index] = bind_value(written[index], table->columns[targets[index]], context);
    }
  }

  PlanNode rows{std::move(values), {}};
  rows.wrap(std::move(whole_rows));
  return {table, std::move(rows)};
}

}  // namespace winnow
