#pragma once

#include <cstddef>
#include <cstdint>

#include "core/vector/selection.h"

namespace winnow {

inline constexpr size_t kFewCodes = 4;
/// The entries of a small dictionary have a bit each in a word, so used_codes is much quicker.
inline constexpr size_t kSmallDictionaryEntries = 8 * sizeof(uint32_t);

/// Those that occur in the given rows.
Selection used_codes(const uint32_t* codes, size_t entry_count, Rows rows);

/// Leaves the rows whose code is among `wanted`, of which there are at most kFewCodes. `rows` has
/// no gaps.
void keep_few_codes(const uint32_t* codes, Rows wanted, Selection& rows);
void keep_few_codes(const uint8_t* codes, Rows wanted, Selection& rows);

}  // namespace winnow
