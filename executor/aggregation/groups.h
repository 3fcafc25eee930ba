#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "executor/aggregation/held_inputs.h"

namespace winnow {

/// The groups that one thread has met, and their running values.
class Groups {
 public:
  /// The expressions of `plan` are resolved to positions in the input.
  Groups(const plan::Aggregate& plan, const ExecutionContext& context);

  size_t size() const { return table_.size(); }
  /// Of the keys and the running values.
  size_t bytes() const { return table_.bytes() + memory_.bytes(); }
  size_t held_input_bytes() const;

  std::vector<Vector> evaluate_keys(const Batch& batch) const;
  void add(const Batch& batch);
  void spill_held_inputs();
  /// Adds what another has seen, after its own. That one is of no more use.
  void merge(Groups& other);

  /// Sorts the groups into the partitions that HashPartitions chooses for their keys. It takes no
  /// more rows afterwards.
  void deal(uint32_t level);
  bool has_groups_in(size_t partition) const { return !by_partition_[partition].empty(); }
  /// As merge, for one partition of another that has been dealt.
  void merge(const Groups& other, size_t partition);

  /// Once, before any results.
  void accumulate_held_inputs();
  /// For consecutive groups. Threads may call it at once.
  Batch results(Rows groups) const;

 private:
  struct Aggregate {
    std::unique_ptr<Accumulator> accumulator;
    std::optional<HeldInputs> held;
    std::vector<SpilledRows> dealt;  ///< The held inputs, by partition.
  };

  /// All but the held inputs. Returns the numbers that those groups have here.
  std::vector<uint32_t> merge_values(const Groups& other, Rows groups);
  void make_room();

  const plan::Aggregate& plan_;
  const ExecutionContext& context_;
  Expressions keys_;
  GroupTable table_;
  std::deque<Aggregate> aggregates_;
  MemoryReservation memory_;
  std::vector<Selection> by_partition_;
};

}  // namespace winnow
