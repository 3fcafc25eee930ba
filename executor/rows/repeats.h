#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/vector/vector.h"

namespace winnow {

/// Rows of a batch that are known to have the same keys. Rows of different classes may too.
struct Repeats {
  Selection firsts;                ///< The first row of each class.
  std::vector<uint32_t> first_of;  ///< For each of the rows that were given, that of its class.
};

/// Finds them without hashing or comparing bytes: from dictionary codes, integers in a narrow
/// range, and runs. Nothing if the keys are not all like that, or the classes would be many.
std::optional<Repeats> find_repeats(std::span<const Vector> keys, Rows rows);

}  // namespace winnow
