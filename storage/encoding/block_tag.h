#pragma once

#include <cstddef>
#include <cstdint>

namespace winnow {

/// The first byte of each part of a block. The numbers are stored.
enum class BlockTag : uint8_t {
  kSharedCodes = 1,
  kDictionary = 2,
  kNullable = 3,
  kPacked = 4,
  kScaled = 5,
  kPatterned = 6,
  kCompressed = 7,
  kDecimals = 8,
  kTemplated = 9,
  kSplit = 10,
};

/// How deeply split objects may lie inside each other.
inline constexpr size_t kMostSplitLevels = 4;

}  // namespace winnow
