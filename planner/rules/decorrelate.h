#pragma once

#include "planner/plan.h"

namespace winnow {

/// Turns each lateral join, and so each correlated subquery, into joins whose sides are
/// independent. No operator runs a lateral join, so unlike a rule this cannot be left out.
void decorrelate(Plan& plan, const FunctionContext& context);

}  // namespace winnow
