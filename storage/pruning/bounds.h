#pragma once

#include <cstddef>

#include "core/types/value.h"
#include "storage/partition/partition.h"
#include "storage/pruning/pruning_condition.h"

/// What minima and maxima can say of a condition on one column.
namespace winnow {

/// The positions, from `first` to before `end`, of the keys that may occur. A condition that has no
/// keys gets an empty range if it is ruled out, and some other if not.
struct KeyRange {
  size_t first = 0;
  size_t end = 0;

  bool empty() const { return first == end; }
};

KeyRange match_partition(const PruningCondition& leaf, const Partition& partition);

/// The blocks that may match; or nothing if any may, as for all but the time column.
std::optional<Selection> match_blocks(const PruningCondition& leaf, const Manifest& manifest);

}  // namespace winnow
