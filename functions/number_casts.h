#pragma once

#include "functions/function.h"

namespace winnow {

/// The cast between any two types of number.
Vector convert_number(const Call& call);

/// The real nearest to `value`. Throws 22003 where that is infinite or zero and `value` is not.
double round_to_real(double value);

}  // namespace winnow
