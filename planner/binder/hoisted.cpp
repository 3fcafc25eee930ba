#include "planner/binder/hoisted.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"

namespace winnow {
namespace {

constexpr size_t kWindowRank = 1;

bool same_or_both_absent(const ExpressionPointer& left, const ExpressionPointer& right) {
  return left && right ? same_expression(*left, *right) : left == right;
}

bool same_lists(const Expressions& left, const Expressions& right) {
  return std::ranges::equal(left, right, same_or_both_absent);
}

bool same_order(const std::vector<plan::SortKey>& left, const std::vector<plan::SortKey>& right) {
  return std::ranges::equal(left, right, [](const plan::SortKey& a, const plan::SortKey& b) {
    return a.descending == b.descending && a.nulls_first == b.nulls_first &&
           same_expression(*a.expression, *b.expression);
  });
}

bool same_call(const plan::AggregateCall& left, const plan::AggregateCall& right) {
  return left.function == right.function && left.distinct == right.distinct &&
         left.descending == right.descending && same_or_both_absent(left.filter, right.filter) &&
         same_lists(left.arguments, right.arguments) && same_order(left.order_by, right.order_by);
}

/// Two copies of a subquery have different variables, which must not tell their steps apart.
Expressions operands_of(PlanNode& step) {
  Substitution anonymous;
  for (const PlanNode& subquery : step.inputs) {
    for (const Variable& column : subquery.outputs()) {
      const auto position = static_cast<uint32_t>(anonymous.size());
      anonymous[column.id] = make_parameter(position, column.type);
    }
  }
  Expressions operands;
  step.for_each_expression(
      [&](const ExpressionPointer& each) { operands.push_back(substitute(each, anonymous)); });
  return operands;
}

/// Moves the step's call into a window that is already on top of `plan`, if one sorts alike.
bool merge_window(plan::Window& step, PlanNode& plan) {
  for (PlanNode* node = &plan; auto* window = node->as<plan::Window>();
       node = &node->inputs.front()) {
    if (same_lists(window->partition_by, step.partition_by) &&
        same_order(window->order_by, step.order_by)) {
      window->calls.push_back(std::move(step.calls.front()));
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Variable> Hoisted::add_step(PlanNode step, std::vector<Variable> columns,
                                        std::optional<std::string> spelling) {
  Expressions operands = spelling ? operands_of(step) : Expressions();
  for (const Step& earlier : steps_) {
    if (spelling && earlier.spelling == spelling && same_lists(earlier.operands, operands)) {
      return earlier.columns;
    }
  }
  if (steps_.size() == limits::kMaxJoinedTables) {
    throw Error(sqlstate::kStatementTooComplex,
                "a query can have at most {} subqueries, window functions and set-returning "
                "functions that depend on its rows",
                limits::kMaxJoinedTables);
  }

  VariableSet reads = free_variables(step);
  size_t rank = 0;
  for (const uint32_t variable : reads) {
    const Step* needed = find_waiting(variable);
    rank = std::max(rank, needed ? needed->rank : 0);
  }
  if (step.as<plan::Window>()) {
    rank = kWindowRank;
  } else if (step.as<plan::Expand>()) {
    rank = std::max(rank, kWindowRank) + 1;
  }
  for (const Variable& column : columns) {
    step_of_[column.id] = steps_.size();
  }
  steps_.push_back(
      {std::move(step), columns, std::move(spelling), std::move(operands), std::move(reads), rank});
  return columns;
}

Variable Hoisted::add_aggregate(plan::AggregateCall call) {
  for (const plan::AggregateCall& earlier : aggregates_) {
    if (same_call(earlier, call)) {
      return earlier.variable;
    }
  }
  if (aggregates_.size() == limits::kMaxResultColumns) {
    throw Error(sqlstate::kTooManyColumns, "a query can have at most {} aggregates",
                limits::kMaxResultColumns);
  }
  return aggregates_.emplace_back(std::move(call)).variable;
}

ExpressionPointer Hoisted::share_subplan(const std::string& spelling,
                                         const std::function<ExpressionPointer()>& add) {
  ExpressionPointer& value = subplans_[spelling];
  return value ? value : value = add();
}

void Hoisted::attach(PlanNode& plan, const Expressions& expressions, const Adapter& adapt) {
  if (steps_.empty()) {
    return;
  }
  VariableSet needed;
  for (const ExpressionPointer& expression : expressions) {
    add_variables_read(*expression, needed);
  }

  // A step reads only earlier ones. Adapting it may change which.
  std::vector<Step*> chosen;
  for (size_t position = steps_.size(); position-- > 0;) {
    Step& step = steps_[position];
    const auto is_needed = [&](const Variable& column) { return needed.contains(column.id); };
    if (!step.is_attached && std::ranges::any_of(step.columns, is_needed)) {
      if (adapt) {
        adapt(step.node);
      }
      needed.merge(free_variables(step.node));
      chosen.insert(chosen.begin(), &step);
    }
  }
  std::ranges::stable_sort(chosen, {}, [](const Step* step) {
    return std::pair(step->rank, !step->node.as<plan::Window>() && !step->node.as<plan::Expand>());
  });

  const Step* previous = nullptr;
  for (Step* step : chosen) {
    PlanNode& node = step->node;
    auto* window = node.as<plan::Window>();
    if (auto* expand = node.as<plan::Expand>();
        expand && previous && previous->rank == step->rank) {
      plan.as<plan::Expand>()->calls.push_back(std::move(expand->calls.front()));
    } else if (auto* project = node.as<plan::Project>()) {
      add_columns(plan, std::move(project->columns));
    } else if (!window || !previous || !merge_window(*window, plan)) {
      node.inputs.insert(node.inputs.begin(), std::move(plan));
      plan = std::move(node);
    }
    step->is_attached = true;
    previous = step;
  }
}

VariableSet Hoisted::inputs_of(const Expression& expression) const {
  VariableSet inputs;
  for_each_column(expression, [&](uint32_t variable) { add_inputs(variable, inputs); });
  return inputs;
}

bool Hoisted::needs_step(const Expression& expression) const {
  bool found = false;
  for_each_column(expression, [&](uint32_t read) { found = found || find_waiting(read); });
  return found;
}

bool Hoisted::needs_aggregate(const Expression& expression) const {
  const VariableSet inputs = inputs_of(expression);
  return std::ranges::any_of(aggregates_, [&](const plan::AggregateCall& call) {
    return inputs.contains(call.variable.id);
  });
}

template <typename Operation>
bool Hoisted::needs(const Expression& expression) const {
  return std::ranges::any_of(inputs_of(expression), [this](uint32_t variable) {
    const Step* step = find_waiting(variable);
    return step && step->node.as<Operation>();
  });
}

bool Hoisted::needs_window(const Expression& expression) const {
  return needs<plan::Window>(expression);
}

bool Hoisted::needs_set(const Expression& expression) const {
  return needs<plan::Expand>(expression);
}

const Hoisted::Step* Hoisted::find_waiting(uint32_t variable) const {
  const auto found = step_of_.find(variable);
  return found == step_of_.end() || steps_[found->second].is_attached ? nullptr
                                                                      : &steps_[found->second];
}

void Hoisted::add_inputs(uint32_t variable, VariableSet& inputs) const {
  if (const Step* step = find_waiting(variable); inputs.insert(variable).second && step) {
    for (const uint32_t read : step->reads) {
      add_inputs(read, inputs);
    }
  }
}

}  // namespace winnow
