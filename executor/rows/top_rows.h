#pragma once

#include <functional>
#include <span>

#include "executor/rows/collection.h"
#include "executor/rows/row_order.h"

namespace winnow {

/// The first few rows in some order: of all, or of each partition.
struct TopRows {
  RowOrder order;
  uint64_t count = 0;
  size_t partition_keys = 0;  ///< How many of the order's keys tell partitions apart.
  /// If set, and there are no partitions, it is told from any thread of rows past which none is
  /// wanted. Each is a batch of one.
  std::function<void(const Batch&)> on_cut_off = nullptr;
  /// If set, it is shown each of the pipeline's batches, from any thread.
  std::function<void(const Batch&)> on_rows = nullptr;
};

/// Those of the pipeline's rows, in that order, with ties in the pipeline's. Each thread holds only
/// about twice as many. If even that is too much it returns nothing: they have gone to `overflow`,
/// with some others.
std::optional<CollectedRows> collect_top_rows(const Pipeline& pipeline, std::span<const Type> types,
                                              TopRows wanted, const Overflow& overflow,
                                              const ExecutionContext& context);

}  // namespace winnow
