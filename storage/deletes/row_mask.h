#pragma once

#include <cstdint>
#include <span>

#include "core/vector/selection.h"

namespace winnow {

/// A bit for each of some rows, set if it is deleted. Those after the last row are set too.
using RowMask = std::span<const uint64_t>;

size_t count_live(RowMask mask);
Selection list_live(RowMask mask);
void keep_live(RowMask mask, Selection& rows);

}  // namespace winnow
