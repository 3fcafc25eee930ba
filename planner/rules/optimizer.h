#pragma once

#include "planner/plan.h"
#include "planner/rules/rule_set.h"

namespace winnow {

/// Applies each rule once, in order, but for those in `disabled`.
void optimize(PlanNode& plan, const FunctionContext& context, RuleSet disabled);

}  // namespace winnow
