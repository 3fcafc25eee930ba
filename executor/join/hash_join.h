#pragma once

#include <span>
#include <vector>

#include "core/error.h"
#include "executor/filters/key_set.h"
#include "executor/operators/operators.h"

namespace winnow {

/// What a join does if its right side is too large to hold.
struct JoinSpilling {
  bool is_allowed = true;
  bool keeps_order = false;  ///< The rows must leave as they would have, which takes a sort.
  uint32_t level = 0;        ///< How often its inputs have been dealt into partitions already.
};

/// There is a slot for each of the join's filters. `join` outlives the pipeline.
Pipeline add_join(const plan::Join& join, std::vector<KeySlot> slots, Input left, Input right,
                  JoinSpilling spilling, const ExecutionContext& context);

Error more_than_one_row();

/// What an outer join puts beside rows that have no match.
Batch null_rows(std::span<const Variable> columns, size_t row_count);
Batch side_by_side(Batch left, Batch right);

}  // namespace winnow
