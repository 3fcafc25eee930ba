#pragma once

#include <span>
#include <vector>

#include "core/vector/vector.h"

namespace winnow {

/// One for each of `rows`, and the same for rows whose keys are equal. NULL equals NULL.
std::vector<uint64_t> hash_rows(std::span<const Vector> keys, Rows rows);

}  // namespace winnow
