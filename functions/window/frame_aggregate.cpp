#include <algorithm>
#include <bit>

#include "functions/window/window_call.h"

namespace winnow {
namespace {

/// A frame of no more leaves than this is summed from them in order, as PostgreSQL would sum it.
constexpr uint32_t kFewLeaves = 32;
/// How much is done between two checks of memory and of time.
constexpr size_t kStepsBetweenChecks = 64;
constexpr size_t kRowsBetweenChecks = 2048;

/// Works with any accumulator, by merging its groups. The rows are cut wherever a frame starts or
/// ends, and each piece, a leaf, is accumulated once. A frame is then the frame before it and a few
/// more leaves or, failing that, a few nodes of a binary tree over the leaves.
class FrameAggregator {
 public:
  FrameAggregator(const Function& aggregate, const WindowCall& call, MemoryAccount& memory)
      : call_(call), memory_(memory) {
    std::vector<Type> types(call.arguments.size());
    std::ranges::transform(call.arguments, types.begin(), &Vector::type);
    accumulator_ = aggregate.make_accumulator({types, call.result_type, false, call.context});
  }

  Vector run(Rows rows) {
    const std::vector<uint32_t> leaf_of = cut_leaves();
    for (; !rows.empty(); rows = rows.subspan(std::min(rows.size(), kRowsBetweenChecks))) {
      flush();
      accumulator_->add(call_.arguments, rows.first(std::min(rows.size(), kRowsBetweenChecks)),
                        leaf_of);
    }

    // Neighbours with one frame share one result, which may be large.
    std::vector<uint32_t> groups;
    const auto codes = allocate_array<uint32_t>(call_.size());
    RowRange previous;
    for (uint32_t row = 0; row < call_.size(); ++row) {
      const RowRange leaves = {leaf_of[call_.frames[row].first], leaf_of[call_.frames[row].end]};
      if (row == 0 || leaves != previous) {
        const bool extends = row > 0 && leaves.first == previous.first && leaves.end > previous.end;
        const uint32_t group = leaves.size() == 1 ? leaves.first : group_count_++;
        if (leaves.size() > 1) {
          if (extends) {
            merge(groups.back(), group);
          }
          merge_leaves({extends ? previous.end : leaves.first, leaves.end}, group);
        }
        groups.push_back(group);
      }
      codes.get()[row] = static_cast<uint32_t>(groups.size() - 1);
      previous = leaves;
    }
    flush();
    return Vector::dictionary(accumulator_->finish(groups), codes, call_.size());
  }

 private:
  /// For each row and for their end, the leaf that it is in. The leaves are the first groups.
  std::vector<uint32_t> cut_leaves() {
    std::vector<uint32_t> leaf_of(call_.size() + 1);
    for (const RowRange& frame : call_.frames) {
      leaf_of[frame.first] = leaf_of[frame.end] = 1;
    }
    std::partial_sum(leaf_of.begin(), leaf_of.end(), leaf_of.begin());
    leaf_count_ = group_count_ = leaf_of.back() + 1;
    return leaf_of;
  }

  void merge_leaves(RowRange leaves, uint32_t group) {
    const bool uses_tree = leaves.size() > kFewLeaves;
    while (leaves.size() > 0) {
      const int tallest = static_cast<int>(std::bit_width(leaves.size())) - 1;
      const int level = uses_tree ? std::min(std::countr_zero(leaves.first), tallest) : 0;
      merge(first_node_of(level) + (leaves.first >> level), group);
      leaves.first += 1U << level;
    }
  }

  /// A level of the tree is built when it is first needed.
  uint32_t first_node_of(size_t level) {
    while (levels_.size() <= level) {
      const uint32_t below = levels_.back();
      const uint32_t node_count = leaf_count_ >> levels_.size();
      levels_.push_back(group_count_);
      group_count_ += node_count;
      for (uint32_t child = 0; child < 2 * node_count; ++child) {
        merge(below + child, levels_.back() + child / 2);
      }
    }
    return levels_[level];
  }

  void merge(uint32_t from, uint32_t to) {
    from_.push_back(from);
    to_.push_back(to);
    if (from_.size() == kStepsBetweenChecks) {
      flush();
    }
  }

  void flush() {
    call_.context.check_interruption();
    accumulator_->resize(group_count_);
    accumulator_->merge(*accumulator_, from_, to_);
    memory_.resize(accumulator_->allocated_bytes());
    from_.clear();
    to_.clear();
  }

  const WindowCall& call_;
  MemoryReservation memory_;
  std::unique_ptr<Accumulator> accumulator_;
  uint32_t leaf_count_ = 0;
  uint32_t group_count_ = 0;
  std::vector<uint32_t> levels_ = {0};  ///< The first group of each.
  // The merges that are yet to be made.
  std::vector<uint32_t> from_;
  std::vector<uint32_t> to_;
};

}  // namespace

Vector aggregate_frames(const Function& aggregate, const WindowCall& call, Rows rows,
                        MemoryAccount& memory) {
  return FrameAggregator(aggregate, call, memory).run(rows);
}

}  // namespace winnow
