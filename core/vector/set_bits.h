#pragma once

#include "core/vector/selection.h"

namespace winnow {

/// `positions` has one for each of `rows`. Leaves the rows at whose positions `words` has a set
/// bit.
void keep_by_bits(const uint32_t* words, const uint32_t* positions, Selection& rows);

}  // namespace winnow
