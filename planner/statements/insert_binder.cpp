#include <algorithm>

#include "planner/binder/binder.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/names.h"
#include "planner/binder/query_binder.h"
#include "planner/binder/stored_sql.h"
#include "planner/binder/type_names.h"
#include "planner/statements/target_columns.h"

namespace winnow {
namespace {

class InsertBinder {
 public:
  InsertBinder(const ast::Insert& insert, BindContext& context)
      : insert_(insert),
        context_(context),
        table_(resolve_table(insert.table, context)->schema),
        defaults_(table_->columns.size()) {
    if (table_->view) {
      throw not_supported("INSERT into a view").at(insert.table.front().offset);
    }
    for (const ColumnSchema& column : table_->columns) {
      columns_.push_back(context.make_variable(column.type, column.name));
      whole_rows_.columns.push_back({columns_.back(), nullptr});
    }
  }

  BoundInsert bind() {
    const auto* values = std::get_if<ast::Values>(&insert_.rows.body);
    PlanNode rows = values && insert_.rows.is_bare() ? bind_values(*values) : bind_selected();
    for (size_t position = 0; position < columns_.size(); ++position) {
      if (ExpressionPointer& value = whole_rows_.columns[position].expression; !value) {
        value = default_of(position);
      }
    }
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
                     ? default_of(targets[index])
                     : assign(binder.bind(written[index]), column, context_);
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
        return assign(query.column(index), table_->columns[targets[index]], context_);
      });
    }
    return std::move(query.root);
  }

  std::vector<size_t> find_targets(size_t count) const {
    return at_offset(insert_.rows.offset,
                     [&] { return find_insert_targets(insert_.columns, count, *table_); });
  }

  const ExpressionPointer& default_of(size_t position) {
    if (!defaults_[position]) {
      defaults_[position] = bind_default(table_->columns[position], context_);
    }
    return defaults_[position];
  }

  const ast::Insert& insert_;
  BindContext& context_;
  std::shared_ptr<const TableSchema> table_;
  Expressions defaults_;  ///< Each is null until it is wanted.
  std::vector<Variable> columns_;
  plan::Project whole_rows_;
};

}  // namespace

BoundInsert bind_insert(const ast::Insert& insert, BindContext& context) {
  return InsertBinder(insert, context).bind();
}

Expressions bind_arguments(const ast::Execute& execute, std::span<const Type> types,
                           BindContext& context) {
  // PostgreSQL ignores the arguments of a statement that has no parameters.
  if (!types.empty() && execute.arguments.size() != types.size()) {
    throw Error(sqlstate::kSyntaxError,
                "wrong number of parameters for prepared statement {}: expected {} but got {}",
                quote_for_message(execute.name), types.size(), execute.arguments.size());
  }
  Expressions arguments(types.size());
  for (size_t index = 0; index < types.size(); ++index) {
    const ast::Expression& syntax = execute.arguments[index];
    arguments[index] = at_offset(syntax.offset, [&] {
      const ExpressionPointer value = bind_plain(syntax, {}, "EXECUTE parameters", context);
      ExpressionPointer converted =
          try_convert(value, {types[index], std::nullopt}, CastContext::kAssignment, context);
      if (!converted) {
        throw Error(sqlstate::kDatatypeMismatch,
                    "parameter ${} of type {} cannot be coerced to the expected type {}", index + 1,
                    value->type.name(), types[index].name());
      }
      return converted;
    });
  }
  return arguments;
}

}  // namespace winnow
