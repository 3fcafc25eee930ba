#include "planner/rules/rules.h"

namespace winnow::rules {
namespace {

void inline_below(PlanNode& node, Plan& plan, const std::vector<size_t>& readers) {
  if (const auto* scan = node.as<plan::SharedScan>()) {
    Subplan& subplan = plan.subplans[scan->subplan];
    if (readers[scan->subplan] == 1 && !subplan.is_fenced) {
      plan::Project renaming;
      for (const auto& [variable, source] : scan->columns) {
        renaming.columns.push_back({variable, make_column(source)});
      }
      node = std::move(subplan.root);
      node.wrap(std::move(renaming));
    }
  } else if (node.as<plan::Recursion>()) {
    // Its second input runs again and again, and so reads many times.
    inline_below(node.inputs.front(), plan, readers);
  } else {
    for (PlanNode& input : node.inputs) {
      inline_below(input, plan, readers);
    }
  }
}

}  // namespace

void inline_subplans(Plan& plan, const FunctionContext& /*context*/) {
  if (plan.subplans.empty()) {
    return;
  }
  std::vector<size_t> readers(plan.subplans.size());
  plan.for_each_query([&](Query& query) {
    query.root.for_each_node([&](const PlanNode& node) {
      if (const auto* scan = node.as<plan::SharedScan>()) {
        ++readers[scan->subplan];
      }
    });
  });

  const std::vector<uint32_t> in_use = plan.subplans_in_use();
  for (size_t position = in_use.size(); position-- > 0;) {
    inline_below(plan.subplans[in_use[position]].root, plan, readers);
  }
  inline_below(plan.main.root, plan, readers);
}

}  // namespace winnow::rules
