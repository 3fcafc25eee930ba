#pragma once

#include <cstdint>

#include "core/types/composite.h"

namespace winnow {

/// Element by element, with NULL after all else; then the shorter first.
int compare_arrays(Composite left, Composite right);
uint64_t hash_array(Composite array);

}  // namespace winnow
