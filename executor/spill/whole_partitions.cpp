#include "executor/spill/whole_partitions.h"

#include <algorithm>
#include <utility>

#include "executor/spill/spill_space.h"

namespace winnow {
namespace {

/// Enough for all threads to share.
constexpr size_t kLotBytes = size_t{16} << 20;

}  // namespace

WholePartitions::WholePartitions(MorselReader sorted, std::vector<Type> types,
                                 RowOrder partitioning, std::optional<uint64_t> top,
                                 const ExecutionContext& context)
    : sorted_(std::move(sorted)),
      types_(std::move(types)),
      partitioning_(std::move(partitioning)),
      top_(top.value_or(UINT64_MAX)),
      context_(context) {}

std::optional<CollectedRows> WholePartitions::next() {
  const size_t wanted_bytes = std::min(kLotBytes, context_.spill.share_bytes() / 2);
  std::optional<RowStore> lot(std::in_place, types_, context_.memory);
  do {
    if (next_row_ == pending_.row_count) {
      pending_ = sorted_().value_or(Batch());
      next_row_ = 0;
    }
    if (pending_.row_count > 0) {
      lot->append(pending_.columns, take_pending(lot->working_bytes() <= wanted_bytes));
    }
  } while (pending_.row_count > 0 && next_row_ == pending_.row_count);

  if (lot->size() == 0) {
    return std::nullopt;
  }
  CollectedRows rows{lot->view(), MemoryReservation(context_.memory)};
  const size_t bytes = lot->bytes();
  lot.reset();
  rows.memory.resize(bytes);
  return rows;
}

Selection WholePartitions::take_pending(bool may_grow) {
  Selection rows;
  std::optional<uint32_t> first_of_partition;
  for (; next_row_ < pending_.row_count; ++next_row_) {
    const bool is_same =
        first_of_partition
            ? partitioning_.compare(pending_, next_row_, pending_, *first_of_partition) == 0
            : partition_.row_count > 0 &&
                  partitioning_.compare(pending_, next_row_, partition_, 0) == 0;
    if (!is_same && !may_grow) {
      break;
    }
    if (!is_same) {
      first_of_partition = next_row_;
      rows_of_partition_ = 0;
    }
    if (rows_of_partition_++ < top_) {
      rows.push_back(next_row_);
    }
  }
  if (first_of_partition) {
    partition_ = pending_.slice(*first_of_partition, 1);
  }
  return rows;
}

}  // namespace winnow
