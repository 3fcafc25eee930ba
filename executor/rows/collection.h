#pragma once

#include <functional>
#include <optional>
#include <span>

#include "executor/rows/row_store.h"

namespace winnow {

/// Flat rows, and their charge.
struct CollectedRows {
  Batch batch;
  MemoryReservation memory;
};

/// Takes rows that are too many to hold, a large lot at a time and on any lane. They have one more
/// column: a bigint that ascends in the order of their pipeline.
using Overflow = std::function<void(const Batch& numbered, size_t lane)>;

/// All the pipeline's rows, in order, or nothing if they have all gone to `overflow`, which may be
/// null. It runs in parallel.
std::optional<CollectedRows> collect_rows(const Pipeline& pipeline, std::span<const Type> types,
                                          const Overflow& overflow,
                                          const ExecutionContext& context);

}  // namespace winnow
