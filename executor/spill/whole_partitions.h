#pragma once

#include <optional>
#include <vector>

#include "executor/rows/collection.h"
#include "executor/rows/row_order.h"

namespace winnow {

/// Cuts a stream of sorted rows into lots, never within a partition.
class WholePartitions {
 public:
  /// `partitioning` tells partitions apart. It keeps only the first `top` rows of each.
  WholePartitions(MorselReader sorted, std::vector<Type> types, RowOrder partitioning,
                  std::optional<uint64_t> top, const ExecutionContext& context);

  std::optional<CollectedRows> next();

 private:
  /// Those of the pending rows that go into the lot. Unless that `may_grow`, they end with the
  /// partition that it has begun.
  Selection take_pending(bool may_grow);

  MorselReader sorted_;
  std::vector<Type> types_;
  RowOrder partitioning_;
  uint64_t top_;
  const ExecutionContext& context_;

  Batch pending_;
  uint32_t next_row_ = 0;  ///< In those.
  Batch partition_;        ///< A row of the partition that was met last.
  uint64_t rows_of_partition_ = 0;
};

}  // namespace winnow
