#include "planner/binder/grouping.h"

#include <algorithm>

#include "core/limits.h"

namespace winnow {

void Grouping::add_key(const ExpressionPointer& key, std::string name) {
  if (hoisted_.needs_aggregate(*key)) {
    throw Error(sqlstate::kGroupingError, "aggregate functions are not allowed in GROUP BY");
  }
  if (hoisted_.needs_window(*key)) {
    throw Error(sqlstate::kWindowingError, "window functions are not allowed in GROUP BY");
  }
  if (keys_.size() == limits::kMaxResultColumns) {
    throw Error(sqlstate::kTooManyColumns, "GROUP BY can have at most {} entries",
                limits::kMaxResultColumns);
  }
  const auto is_same = [&](const plan::Computed& each) {
    return same_expression(*each.expression, *key);
  };
  if (std::ranges::any_of(keys_, is_same)) {
    return;
  }
  // A column keeps its variable, so a subquery that reads it needs no change.
  const bool is_own_column = key->kind == Expression::Kind::kColumn && names_.defines(key->number);
  keys_.push_back({is_own_column ? Variable{key->number, key->type, std::move(name)}
                                 : context_.make_variable(key->type, std::move(name)),
                   key});
}

void Grouping::add_to(PlanNode& plan) {
  PlanNode aggregate(plan::Aggregate{keys_, hoisted_.aggregates()});
  Expressions inputs;
  aggregate.for_each_expression([&](const ExpressionPointer& each) { inputs.push_back(each); });
  hoisted_.attach(plan, inputs);

  ungrouped_ = ids_of(plan.outputs());
  for (const plan::Computed& key : keys_) {
    ungrouped_.erase(key.variable.id);
  }
  for (const plan::AggregateCall& call : hoisted_.aggregates()) {
    for (size_t index = 0; call.function->is_ordered_set && index + 1 < call.arguments.size();
         ++index) {
      regroup(call.arguments[index]);
    }
  }
  plan.wrap(std::move(aggregate.operation));
}

ExpressionPointer Grouping::regroup(const ExpressionPointer& expression) const {
  if (!expression->reads_columns && !expression->is_volatile) {
    return expression;
  }
  context_.functions.check_interruption();
  for (const plan::Computed& key : keys_) {
    if (same_expression(*key.expression, *expression)) {
      return make_column(key.variable);
    }
  }
  if (expression->kind == Expression::Kind::kColumn) {
    require_grouped(expression->number);
  }
  return rewrite_arguments(expression, [this](const auto& argument) { return regroup(argument); });
}

void Grouping::regroup(PlanNode& step) const {
  step.for_each_expression([this](ExpressionPointer& each) { each = regroup(each); });
  for (const uint32_t variable : free_variables(step)) {
    require_grouped(variable);
  }
}

void Grouping::require_grouped(uint32_t variable) const {
  if (ungrouped_.contains(variable)) {
    throw Error(sqlstate::kGroupingError,
                "column {} must appear in the GROUP BY clause or be used in an aggregate function",
                quote_for_message(names_.spell(variable)));
  }
}

}  // namespace winnow
