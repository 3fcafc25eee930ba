#pragma once

#include "planner/plan.h"
#include "planner/rules/rule_set.h"

namespace winnow {

/// Makes a plan that can run: decorrelates it, and then applies each rule once, in order, but for
/// those in `disabled`.
void optimize(Plan& plan, const FunctionContext& context, RuleSet disabled);

/// For a scan that awaits subqueries, once `context` can run them: the same with their values.
plan::Scan complete_scan(const plan::Scan& scan, const FunctionContext& context);

}  // namespace winnow
