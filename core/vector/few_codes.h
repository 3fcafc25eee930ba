#pragma once

#include <cstddef>
#include <cstdint>

#include "core/vector/selection.h"

namespace winnow {

inline constexpr size_t kFewCodes = 4;

/// Leaves the rows whose code is among `wanted`, of which there are at most kFewCodes. `rows` has
/// no gaps.
void keep_few_codes(const uint32_t* codes, Rows wanted, Selection& rows);
void keep_few_codes(const uint8_t* codes, Rows wanted, Selection& rows);

}  // namespace winnow
