#pragma once

#include <bitset>
#include <list>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/memory.h"
#include "core/sketch/blocked_bloom.h"
#include "storage/format/manifest.h"
#include "storage/pruning/funnel_counters.h"

namespace winnow {

struct ListedPartition;

/// The bounds and the filters of one column in some partitions, side by side. To ask a partition
/// itself is to follow a chain of pointers, each to cold memory. A look-up that reads this instead
/// misses the cache once a partition, on the filter, and those misses overlap. Of many small
/// filters it has copies, through which a look-up streams. Immutable.
class ProbeTable {
 public:
  struct Key {
    KeyHash hash;
    const Value* value = nullptr;  ///< Null for an inner key, which no bounds apply to.
    uint64_t rank = 0;             ///< Of that value.
  };

  /// Of more keys, one passes nearly every filter.
  static constexpr size_t kMostKeys = 8;

  /// A partition that could not be ruled out.
  struct Passed {
    const ListedPartition* listed;
    /// The index to ask. Null if the table cannot speak for the partition, which is yet to be
    /// asked.
    const StoredKeys* section = nullptr;
    std::bitset<kMostKeys> keys = {};  ///< Those that its filter passed.
  };

  /// For an integer or bytes. It never falls as the value rises, so only a tie needs the value.
  static uint64_t rank_of(const Value& value);

  /// `partitions` outlives it.
  ProbeTable(std::span<const ListedPartition> partitions, const ColumnSchema& column, KeyKind kind);

  bool is_for(const ColumnSchema& column, KeyKind kind) const {
    return column.id == column_ && column.type == type_ && kind == kind_;
  }

  /// The funnel's first two steps, with their counts, for the positions from `first` to `end`. The
  /// keys ascend.
  void sift(std::span<const Key> keys, size_t first, size_t end, std::vector<Passed>& passed,
            FunnelCounters& counters) const;

 private:
  struct Entry {
    const StoredKeys* section = nullptr;  ///< As in Passed.
    BlockedBloom::View filter = {};
    const StoredColumn* column = nullptr;
    uint64_t min_rank = 0;
    uint64_t max_rank = 0;
  };

  Entry describe(const ListedPartition& listed) const;
  void copy_small_filters();
  std::span<const Key> within_bounds(std::span<const Key> keys, const Entry& entry) const;

  std::span<const ListedPartition> partitions_;
  ColumnId column_;
  Type type_;
  KeyKind kind_;
  std::vector<Entry> entries_;
  std::optional<MemoryReservation> bank_memory_;
  std::optional<BlockedBloom::Bank> bank_;
};

/// Those of one run of partitions, each made when it is first needed. Thread-safe.
class ProbeTables {
 public:
  /// `partitions` is the same in every call.
  const ProbeTable& find(std::span<const ListedPartition> partitions, const ColumnSchema& column,
                         KeyKind kind) const;

 private:
  mutable std::mutex mutex_;
  mutable std::list<ProbeTable> tables_;  ///< Guarded by mutex_.
};

}  // namespace winnow
