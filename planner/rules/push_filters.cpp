#include "planner/rules/rules.h"

namespace winnow::rules {
namespace {

/// Keeps them in the order in which they were written, since one may guard the next.
void add_conjuncts(const ExpressionPointer& condition, Expressions& conjuncts) {
  if (condition->kind != Expression::Kind::kAnd) {
    conjuncts.push_back(condition);
    return;
  }
  for (const ExpressionPointer& operand : condition->arguments) {
    add_conjuncts(operand, conjuncts);
  }
}

}  // namespace

void push_filters(PlanNode& plan, const FunctionContext& /*context*/) {
  plan.for_each_node([](PlanNode& node) {
    const auto* filter = node.as<plan::Filter>();
    if (auto* scan = filter ? node.inputs.front().as<plan::Scan>() : nullptr) {
      add_conjuncts(filter->condition, scan->filters);
      PlanNode input = std::move(node.inputs.front());
      node = std::move(input);
    }
  });
}

}  // namespace winnow::rules
