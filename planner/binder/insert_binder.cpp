#include <algorithm>

#include "planner/binder/binder.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/names.h"
#include "planner/binder/query_binder.h"
#include "planner/binder/type_names.h"

namespace winnow {
namespace {

class InsertBinder {
 public:
  InsertBinder(const ast::Insert& insert, BindContext& context)
      : insert_(insert),
        context_(context),
        table_(resolve_table(insert.table, context.snapshot)->schema) {
    for (const ColumnSchema& column : table_->columns) {
      columns_.push_back(context.make_variable(column.type, column.name));
      whole_rows_.columns.push_back({columns_.back(), default_of(column)});
    }
  }

  BoundInsert bind() {
    const auto* values = std::get_if<ast::Values>(&insert_.rows.body);
    PlanNode rows = values && insert_.rows.is_bare() ? bind_values(*values) : bind_selected();
    rows.wrap(std::move(whole_rows_));
    context_.plan.main = {std::move(rows), columns_};
    return {table_, std::move(context_.plan)};
  }

 private:
  /// Each value is coerced on its own, so those of a column need have no common type.
  PlanNode bind_values(const ast::Values& values) {
    const std::vector<size_t> targets = find_targets(values.rows.front().size());
    std::vector<Variable> given;
    for (const size_t target : targets) {
      given.push_back(columns_[target]);
      whole_rows_.columns[target].expression = make_column(columns_[target]);
    }

    const Scope no_columns;
    Hoisted hoisted;
    ExpressionBinder binder(context_, no_columns, hoisted, {"VALUES"});
    std::vector<Expressions> rows;
    for (const std::vector<ast::Expression>& written : values.rows) {
      context_.functions.check_interruption();
      if (written.size() != targets.size()) {
        throw Error(sqlstate::kSyntaxError, "VALUES lists must all be the same length")
            .at(written.front().offset);
      }
      Expressions& row = rows.emplace_back(written.size());
      for (size_t index = 0; index < written.size(); ++index) {
        const ColumnSchema& column = table_->columns[targets[index]];
        row[index] = at_offset(written[index].offset, [&] {
          return written[index].kind == ast::Expression::Kind::kDefault
                     ? default_of(column)
                     : assign(binder.bind(written[index]), column);
        });
      }
    }
    return make_rows(std::move(given), std::move(rows), hoisted);
  }

  PlanNode bind_selected() {
    OpenQuery query = bind_query(insert_.rows, nullptr, context_);
    const std::vector<size_t> targets = find_targets(query.columns.size());
    for (size_t index = 0; index < targets.size(); ++index) {
      whole_rows_.columns[targets[index]].expression = at_offset(insert_.rows.offset, [&] {
        return assign(query.column(index), table_->columns[targets[index]]);
      });
    }
    return std::move(query.root);
  }

  /// Where in the table each of `count` values goes.
  std::vector<size_t> find_targets(size_t count) const {
    std::vector<size_t> targets;
    for (const ast::Name& name : insert_.columns) {
      const std::optional<size_t> position = find_column(name, columns_);
      if (!position) {
        throw Error(sqlstate::kUndefinedColumn, "column {} of relation {} does not exist",
                    quote_for_message(name.text), quote_for_message(table_->name))
            .at(name.offset);
      }
      if (std::ranges::count(targets, *position) > 0) {
        throw Error(sqlstate::kDuplicateColumn, "column {} specified more than once",
                    quote_for_message(name.text))
            .at(name.offset);
      }
      targets.push_back(*position);
    }

    while (insert_.columns.empty() && targets.size() < std::min(count, columns_.size())) {
      targets.push_back(targets.size());
    }
    if (count > targets.size()) {
      throw Error(sqlstate::kSyntaxError, "INSERT has more expressions than target columns")
          .at(insert_.rows.offset);
    }
    if (count < targets.size()) {
      throw Error(sqlstate::kSyntaxError, "INSERT has more target columns than expressions")
          .at(insert_.columns[count].offset);
    }
    return targets;
  }

  static ExpressionPointer default_of(const ColumnSchema& column) { return make_null(column.type); }

  ExpressionPointer assign(const ExpressionPointer& value, const ColumnSchema& column) {
    ExpressionPointer converted =
        try_convert(value, {column.type, column.modifier}, CastContext::kAssignment, context_);
    if (!converted) {
      throw Error(sqlstate::kDatatypeMismatch,
                  "column {} is of type {} but expression is of type {}",
                  quote_for_message(column.name), column.type.name(), value->type.name())
          .with_hint("You will need to rewrite or cast the expression.");
    }
    return converted;
  }

  const ast::Insert& insert_;
  BindContext& context_;
  std::shared_ptr<const TableSchema> table_;
  std::vector<Variable> columns_;
  plan::Project whole_rows_;
};

}  // namespace

BoundInsert bind_insert(const ast::Insert& insert, BindContext& context) {
  return InsertBinder(insert, context).bind();
}

}  // namespace winnow
