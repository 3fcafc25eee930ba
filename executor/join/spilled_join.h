#pragma once

#include <optional>
#include <vector>

#include "executor/join/chunked_join.h"
#include "executor/join/hash_join.h"
#include "executor/join/join_conditions.h"
#include "executor/spill/hash_partitions.h"

namespace winnow {

/// A join whose right side is too large to hold. Both sides are dealt to disk by their keys, and
/// each pair of partitions is joined as any two inputs are, which may mean dealing them again.
/// Where dealing does not help, since there are no keys or one has most rows, a ChunkedJoin takes
/// over.
class SpilledJoin {
 public:
  SpilledJoin(const plan::Join& join, const JoinSides& sides, JoinSpilling spilling,
              const ExecutionContext& context);

  /// As an Overflow.
  void add_right(const Batch& numbered, size_t lane);
  /// Once, after those. It runs `left`, and outlives the reader.
  MorselReader join_with(const Pipeline& left);

 private:
  struct Side {
    std::vector<Variable> columns;  ///< With a last that numbers the rows, if their order matters.
    const JoinConditions::Side& conditions;
    bool is_preserved;
    HashPartitions dealt;
    std::vector<SpilledRows> partitions = {};
  };

  class LeftSink;

  Side make_side(std::vector<Variable> columns, uint32_t id_of_number,
                 const JoinConditions::Side& conditions, bool is_preserved) const;
  void deal(Batch numbered, Side& side, size_t lane) const;
  std::optional<Pipeline> join_next_partition();
  Pipeline put_in_order(Pipeline joined) const;

  plan::Join join_;  ///< Without its filters.
  JoinSpilling spilling_;
  const ExecutionContext& context_;
  JoinConditions conditions_;
  Side left_;
  Side right_;

  uint64_t right_row_count_ = 0;
  size_t next_partition_ = 0;
  std::optional<ChunkedJoin> chunked_;
};

}  // namespace winnow
