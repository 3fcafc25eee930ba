#include <set>

#include "planner/rules/rules.h"

namespace winnow::rules {
namespace {

using VariableIds = std::set<uint32_t>;

/// `needed` has what the nodes above read. Ids are unique, so it need never shrink.
void prune(PlanNode& node, VariableIds& needed) {
  auto* scan = node.as<plan::Scan>();
  if (scan) {
    for (plan::Scan::Column& column : scan->columns) {
      column.is_output = needed.contains(column.variable.id);
    }
  }

  node.for_each_expression([&](const ExpressionPointer& expression) {
    for_each_column(*expression, [&](uint32_t variable) { needed.insert(variable); });
  });
  if (const auto* sort = node.as<plan::Sort>()) {
    for (const plan::SortKey& key : sort->keys) {
      needed.insert(key.variable.id);
    }
  }

  if (scan) {
    std::erase_if(scan->columns,
                  [&](const auto& column) { return !needed.contains(column.variable.id); });
  }
  for (PlanNode& input : node.inputs) {
    prune(input, needed);
  }
}

}  // namespace

void prune_columns(PlanNode& plan, const FunctionContext& /*context*/) {
  VariableIds needed;
  for (const Variable& output : plan.outputs()) {
    needed.insert(output.id);
  }
  prune(plan, needed);
}

}  // namespace winnow::rules
