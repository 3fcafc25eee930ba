#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/hash.h"
#include "core/vector/vector.h"

namespace winnow {

/// One column of a new partition, as its distinct values and where each occurs. The dictionaries,
/// the statistics, the filter and the index all come from this, so a value is hashed only once.
struct DistinctColumn {
  /// Flat, in order of first appearance. NULL is one of them if it occurs. Values are told apart
  /// by their representation, so 7.5 and 7.50 are two.
  Vector values;
  std::vector<KeyHash> hashes;  ///< Of each value; meaningless for NULL.
  std::optional<uint32_t> null_id;

  size_t block_rows = 0;
  std::vector<uint32_t> row_ids;       ///< Each row's position in `values`.
  std::vector<uint32_t> block_ids;     ///< The distinct ids of each block, block after block.
  std::vector<uint32_t> block_starts;  ///< Where each block's begin, and then where they all end.

  /// `order` lists the rows of `pieces`, taken end to end, as the partition is to hold them.
  /// The result points into the pieces.
  static DistinctColumn of(std::span<const Vector> pieces, Rows order, size_t block_rows);

  size_t block_count() const { return block_starts.size() - 1; }
  Rows rows_of_block(size_t block) const;
  Rows distinct_in_block(size_t block) const;
};

}  // namespace winnow
