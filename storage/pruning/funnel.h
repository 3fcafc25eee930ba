#pragma once

#include <span>
#include <vector>

#include "core/hash.h"
#include "core/vector/selection.h"
#include "storage/format/manifest.h"
#include "storage/pruning/funnel_counters.h"
#include "storage/pruning/pruning_condition.h"
#include "storage/snapshot.h"

namespace winnow {

/// A partition that could not be ruled out, with those of its blocks that could not.
struct Candidate {
  const ListedPartition* listed = nullptr;
  Selection blocks;

  const Partition& partition() const { return *listed->partition; }
};

/// The first three steps of a scan, which decide what it must read:
///
///   1. the partition's minima and maxima, in memory;
///   2. its Bloom filters, in memory, key by key;
///   3. its index, for just the keys that passed.
///
/// Keys are hashed once, here. Immutable afterwards, so threads may prune different partitions.
class Funnel {
 public:
  /// `condition` outlives the funnel. Without `use_filters`, step 2 passes every key.
  Funnel(const PruningCondition& condition, bool use_filters);

  /// The survivors among positions `first` to `end`, for one batch of reads. Counts the outcome
  /// of those that it rules out. They stay valid for as long as `partitions`.
  std::vector<Candidate> prune(const PartitionList& partitions, size_t first, size_t end,
                               FunnelCounters& counters) const;
  /// The same for what an earlier funnel has left.
  std::vector<Candidate> narrow(std::span<const Candidate> earlier, FunnelCounters& counters) const;

  /// How many partitions to take at once. It bounds the index pages held, and is enough work to be
  /// worth a thread.
  size_t partitions_per_call() const;

 private:
  class Pass;

  struct Node {
    const PruningCondition* condition;
    std::vector<size_t> children;
    std::vector<KeyHash> hashes;  ///< Of the keys, in their order, if the column is indexed.
    KeyKind key_kind = KeyKind::kValue;
    const KeyTerms* terms = nullptr;  ///< Set unless any one of the keys will do.
    /// Whether it counts towards the observed false-positive rate. A key that passes one filter of
    /// an AND and fails the next is never looked up, so counting the first would skew the rate.
    bool measured = false;
  };

  size_t add_node(const PruningCondition& condition);
  /// Returns whether there is a filter to ask at or below the node.
  bool mark_measured(size_t node);
  void prefetch(const PartitionList& partitions, size_t first, size_t end) const;

  std::vector<Node> nodes_;  ///< The root is the first.
  bool use_filters_;
  size_t key_count_ = 0;
  std::vector<ProbeTable::Key> few_keys_;  ///< If the condition is these and nothing else.
};

}  // namespace winnow
