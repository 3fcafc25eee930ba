#include "planner/rules/rules.h"

namespace winnow::rules {

void limit_sorts(PlanNode& plan, const FunctionContext& /*context*/) {
  plan.for_each_node([](PlanNode& node) {
    const auto* limit = node.as<plan::Limit>();
    if (auto* sort = limit && limit->count ? node.inputs.front().as<plan::Sort>() : nullptr) {
      // Both came from bigints, so the sum fits.
      sort->top = limit->offset + *limit->count;
    }
  });
}

}  // namespace winnow::rules
