// DELETE, UPDATE and MERGE. Each becomes a query for the positions of the rows to delete and the
// values of those to add, so it finds its rows as any query would.

#include <algorithm>
#include <array>

#include "planner/binder/binder.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/names.h"
#include "planner/binder/query_binder.h"
#include "planner/binder/stored_sql.h"
#include "planner/statements/target_columns.h"

namespace winnow {
namespace {

using Action = ast::RowAction::Kind;
using JoinKind = plan::Join::Kind;
using Syntax = ast::Expression::Kind;

bool adds_row(const ast::RowAction& action) {
  return action.kind == Action::kUpdate || action.kind == Action::kInsert;
}

ExpressionPointer number_of(size_t action) {
  return make_constant(Value::bigint(static_cast<int64_t>(action)));
}

/// The result of the first condition that is true, or else `otherwise`. `arms` has them by turns.
ExpressionPointer first_of(Expressions arms, const ExpressionPointer& otherwise) {
  arms.push_back(otherwise);
  return make_expression(Expression::Kind::kCase, otherwise->type, std::move(arms));
}

class RowChangeBinder {
 public:
  RowChangeBinder(const ast::RowChange& change, BindContext& context)
      : change_(change),
        context_(context),
        with_(change.with, change.is_recursive, nullptr, context),
        table_(resolve_table(change.table, context)),
        schema_(*table_->schema),
        all_names_{with_.scope()},
        source_names_{with_.scope()} {
    if (schema_.view) {
      throw not_supported(change.command + " of a view").at(change.table.front().offset);
    }
  }

  BoundRowChange bind() {
    find_rows();
    const bool adds_rows = std::ranges::any_of(change_.actions, adds_row);
    Expressions results = {make_column(partition_), make_column(position_)};
    if (change_.is_merge()) {
      std::ranges::move(bind_merge(adds_rows), std::back_inserter(results));
    } else if (adds_rows) {
      results.push_back(make_constant(Value::boolean(true)));
      std::ranges::move(bind_new_row(change_.actions.front(), nullptr),
                        std::back_inserter(results));
    }

    plan::Project project;
    for (size_t index = 0; index < results.size(); ++index) {
      project.columns.push_back(
          {context_.make_variable(results[index]->type, name_of_result(index)), results[index]});
    }
    rows_.wrap(std::move(project));
    context_.plan.check_height(rows_);
    std::vector<Variable> columns = rows_.outputs();
    context_.plan.main = {std::move(rows_), std::move(columns)};
    return {table_, std::move(context_.plan), adds_rows};
  }

 private:
  std::string name_of_result(size_t index) const {
    if (index >= BoundRowChange::kFirstValue) {
      return schema_.columns[index - BoundRowChange::kFirstValue].name;
    }
    return std::array{partition_.name, position_.name, std::string("adds_row")}[index];
  }

  void find_rows() {
    Relation target = scan_table(table_, schema_.columns, context_);
    partition_ = target.columns.hidden.front();
    position_ = context_.make_variable(kBigInt, "_position");
    target.plan.as<plan::Scan>()->columns.push_back(
        {position_, {kRowPositionColumnId, position_.name, kBigInt}});
    old_row_ = columns_of(target.columns.listed);
    all_names_.names = {{{change_.alias ? change_.alias->text : schema_.name, target.columns}},
                        target.columns};
    rows_ = std::move(target.plan);

    if (!change_.sources.empty()) {
      BoundFrom sources = bind_from(change_.sources, with_.scope(), context_);
      source_names_.names = sources.names;
      at_offset(change_.sources.front().offset,
                [&] { all_names_.names.add(std::move(sources.names)); });
      if (change_.is_merge()) {
        const bool wants_unmatched =
            !std::ranges::all_of(change_.actions, &ast::RowAction::is_matched);
        rows_ = join_on(&*change_.condition, {wants_unmatched ? JoinKind::kLeft : JoinKind::kInner},
                        std::move(sources.plan), std::move(rows_), all_names_, context_);
        return;
      }
      rows_.join_with(std::move(sources.plan), {});
    }
    if (change_.condition) {
      add_condition(*change_.condition, "WHERE", all_names_, rows_, context_);
    }
  }

  /// Keeps the rows to which an action applies. Returns the results that follow the position.
  Expressions bind_merge(bool adds_rows) {
    const Variable action = context_.make_variable(kBigInt, "action");
    add_columns(rows_, {{action, choose_action()}});
    add_filter(rows_, {make_call("not", {make_call("is null", {make_column(action)})})});
    if (!adds_rows) {
      return {};
    }

    std::vector<Expressions> arms(1 + schema_.columns.size());
    for (size_t index = 0; index < change_.actions.size(); ++index) {
      if (!adds_row(change_.actions[index])) {
        continue;
      }
      const ExpressionPointer applies = make_call("=", {make_column(action), number_of(index)});
      Expressions values = bind_new_row(change_.actions[index], applies);
      values.insert(values.begin(), make_constant(Value::boolean(true)));
      for (size_t result = 0; result < arms.size(); ++result) {
        arms[result].insert(arms[result].end(), {applies, values[result]});
      }
    }
    Expressions results = {first_of(arms.front(), make_constant(Value::boolean(false)))};
    for (size_t column = 0; column < schema_.columns.size(); ++column) {
      results.push_back(first_of(arms[1 + column], make_null(schema_.columns[column].type)));
    }
    return results;
  }

  /// The number of the first action whose condition is true, or NULL if that does nothing.
  ExpressionPointer choose_action() {
    const ExpressionPointer is_unmatched = make_call("is null", {make_column(position_)});
    const ExpressionPointer unmatched = choose_among(/*is_matched=*/false, is_unmatched);
    return first_of({is_unmatched, unmatched}, choose_among(/*is_matched=*/true, is_unmatched));
  }

  ExpressionPointer choose_among(bool is_matched, const ExpressionPointer& is_unmatched) {
    Hoisted hoisted;
    ExpressionBinder binder(context_, is_matched ? all_names_ : source_names_, hoisted,
                            {"MERGE WHEN conditions"});
    binder.assume(is_unmatched, !is_matched);
    Expressions arms;
    ExpressionPointer otherwise;
    for (size_t index = 0; index < change_.actions.size(); ++index) {
      const ast::RowAction& action = change_.actions[index];
      if (action.is_matched != is_matched) {
        continue;
      }
      if (otherwise) {
        throw Error(sqlstate::kSyntaxError,
                    "unreachable WHEN clause specified after unconditional WHEN clause")
            .at(action.offset);
      }
      const ExpressionPointer number =
          action.kind == Action::kNothing ? make_null(kBigInt) : number_of(index);
      if (action.condition) {
        const ExpressionPointer condition = binder.bind_condition(*action.condition, "WHEN");
        binder.assume(condition, false);
        arms.insert(arms.end(), {condition, number});
      } else {
        otherwise = number;
      }
    }
    hoisted.attach(rows_, arms);
    otherwise = otherwise ? otherwise : make_null(kBigInt);
    return arms.empty() ? otherwise : first_of(std::move(arms), otherwise);
  }

  /// A value for each column. They will be computed only where `applies`, unless that is null.
  Expressions bind_new_row(const ast::RowAction& action, const ExpressionPointer& applies) {
    Hoisted hoisted;
    const bool is_insert = action.kind == Action::kInsert;
    ExpressionBinder binder(context_, is_insert ? source_names_ : all_names_, hoisted,
                            {is_insert ? "VALUES" : "UPDATE"});
    if (applies) {
      binder.assume(applies, true);
    }

    Expressions row(schema_.columns.size());
    const std::vector<size_t> targets = at_offset(action.offset, [&] {
      return find_insert_targets(action.columns, action.values.size(), schema_);
    });
    for (size_t index = 0; index < targets.size(); ++index) {
      row[targets[index]] = bind_value(action.values[index], targets[index], binder);
    }
    for (const ast::Assignment& assignment : action.assignments) {
      at_offset(assignment.value.offset,
                [&] { bind_assignment(assignment, applies, binder, row); });
    }
    for (size_t column = 0; column < row.size(); ++column) {
      if (!row[column]) {
        row[column] =
            is_insert ? bind_default(schema_.columns[column], context_) : old_row_[column];
      }
    }
    hoisted.attach(rows_, row);
    return row;
  }

  void bind_assignment(const ast::Assignment& assignment, const ExpressionPointer& applies,
                       ExpressionBinder& binder, Expressions& row) {
    const ast::Expression& value = assignment.value;
    const bool is_subquery = assignment.is_row && value.kind == Syntax::kSubquery;
    if (assignment.is_row && !is_subquery && value.kind != Syntax::kRow) {
      throw Error(
          sqlstate::kFeatureNotSupported,
          "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression");
    }
    const Expressions selected = is_subquery ? join_subquery(*value.query, applies) : Expressions();
    const auto written = assignment.is_row ? std::span(value.arguments) : std::span(&value, 1);
    if (assignment.columns.size() != (is_subquery ? selected.size() : written.size())) {
      throw Error(sqlstate::kSyntaxError, "number of columns does not match number of values");
    }

    for (size_t index = 0; index < assignment.columns.size(); ++index) {
      const ast::Name& name = assignment.columns[index];
      const size_t column = find_target_column(name, schema_);
      if (row[column]) {
        throw Error(sqlstate::kSyntaxError, "multiple assignments to same column {}",
                    quote_for_message(name.text))
            .at(name.offset);
      }
      row[column] = is_subquery ? assign(selected[index], schema_.columns[column], context_)
                                : bind_value(written[index], column, binder);
    }
  }

  /// Puts the query's one row, or NULLs, beside each row.
  Expressions join_subquery(const ast::Query& syntax, const ExpressionPointer& applies) {
    Query query = bind_query(syntax, &all_names_, context_).settle(context_);
    rows_.join_with(std::move(query.root),
                    {.kind = JoinKind::kSingle, .is_lateral = true, .guard = applies});
    return columns_of(query.columns);
  }

  ExpressionPointer bind_value(const ast::Expression& syntax, size_t position,
                               ExpressionBinder& binder) {
    const ColumnSchema& column = schema_.columns[position];
    return at_offset(syntax.offset, [&] {
      return syntax.kind == Syntax::kDefault ? bind_default(column, context_)
                                             : assign(binder.bind(syntax), column, context_);
    });
  }

  const ast::RowChange& change_;
  BindContext& context_;
  const CommonTables with_;
  std::shared_ptr<const Table> table_;
  const TableSchema& schema_;

  Scope all_names_;
  Scope source_names_;  ///< All that a row without a match has.
  PlanNode rows_;
  Variable partition_;
  Variable position_;
  Expressions old_row_;
};

}  // namespace

BoundRowChange bind_row_change(const ast::RowChange& change, BindContext& context) {
  return RowChangeBinder(change, context).bind();
}

}  // namespace winnow
