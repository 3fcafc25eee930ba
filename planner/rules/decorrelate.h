#pragma once

#include "planner/plan.h"

namespace winnow {

bool has_lateral_join(Plan& plan);

/// Turns each lateral join, and so each correlated subquery, into joins whose sides are
/// independent. No operator runs a lateral join, so unlike a rule this cannot be left out.
/// With `pushes_filters` it applies that rule to each right side, once that is independent.
void decorrelate(Plan& plan, bool pushes_filters, const FunctionContext& context);

}  // namespace winnow
