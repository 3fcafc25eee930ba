#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "executor/rows/group_table.h"
#include "executor/rows/row_order.h"
#include "executor/spill/spilled_rows.h"
#include "planner/plan.h"

namespace winnow {

/// The inputs of an aggregate with DISTINCT or ORDER BY. Its accumulator sees them only at the end,
/// once those of all threads are together. A row is the arguments, any other sort keys, and then,
/// if there may be several, its group.
class HeldInputs {
 public:
  /// Where a group goes when the groups are dealt into partitions.
  struct Place {
    uint32_t position;
    uint8_t partition;
  };

  using Visitor = std::function<void(std::span<const Vector> arguments, Rows rows,
                                     std::span<const uint32_t> groups)>;

  /// The call's expressions are resolved to positions in the input.
  HeldInputs(const plan::AggregateCall& call, bool has_groups, const ExecutionContext& context);

  /// Of those in memory.
  size_t working_bytes() const;

  void add(const Batch& batch, Rows rows, std::span<const uint32_t> groups);
  /// `own_groups` has, for each group of the rows, its number here.
  void add(SpilledRows rows, std::vector<uint32_t> own_groups);
  void merge(HeldInputs& other, const std::vector<uint32_t>& own_groups);
  /// Moves those in memory to disk.
  void spill();

  // Both leave it empty.
  /// Gives each row the place of its group, as its partition and its new group.
  std::vector<SpilledRows> deal(std::span<const Place> places);
  /// In order, and distinct if they are to be.
  void give_to(const Visitor& visit);

 private:
  struct SpilledPart {
    SpilledRows rows;
    std::vector<uint32_t> own_groups = {};  ///< Empty if they have their own numbers.
  };

  Batch rows_in_memory() const { return distinct_ ? distinct_->keys() : all_->view(); }
  void clear_memory();
  void hold(std::vector<Vector> columns, Rows rows, std::span<const uint32_t> groups);
  /// All the rows, in the order in which they came.
  Pipeline take_all();
  /// Gives those to the operators that can spill.
  Pipeline take_arranged();
  /// Takes their column off the batch.
  std::vector<uint32_t> take_groups(Batch& held) const;
  void put_groups(std::span<const uint32_t> groups, std::vector<Vector>& columns) const;

  Expressions expressions_;
  size_t argument_count_;
  bool is_distinct_;
  bool has_groups_;
  const ExecutionContext& context_;
  std::vector<Type> types_;
  RowOrder order_;

  // One of these two.
  std::optional<GroupTable> distinct_;
  std::optional<RowStore> all_;
  std::shared_ptr<SpillFile> file_;
  std::vector<SpilledPart> spilled_;
};

}  // namespace winnow
