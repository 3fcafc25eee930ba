#pragma once

#include "functions/function.h"

namespace winnow {

/// The kernel of the casts from jsonb to boolean and to the types of numbers.
Vector cast_jsonb_scalar(const Call& call);

}  // namespace winnow
