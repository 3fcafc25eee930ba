#pragma once

#include <span>
#include <vector>

#include "executor/operators/row_store.h"

namespace winnow {

/// Numbers the distinct keys that it is shown, from 0, as they first appear. NULL equals NULL.
/// With no key columns there is one group, from the start.
class GroupTable {
 public:
  GroupTable(std::span<const Type> key_types, MemoryAccount& memory);

  size_t size() const { return comparers_.empty() ? 1 : keys_.size(); }
  /// A row for each group.
  Batch keys() const { return {keys_.view().columns, size()}; }

  /// Sets groups[row] for each of `rows`.
  void find_or_add(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups);

 private:
  /// Holds the high half of its key's hash, which also places it: see slot_of.
  struct Slot {
    uint32_t hash = 0;
    uint32_t group_plus_one = 0;
  };

  size_t slot_of(uint32_t hash) const { return (uint64_t{hash} * slots_.size()) >> 32; }
  void reserve(size_t group_count);

  std::vector<RowComparer> comparers_;
  RowStore keys_;
  MemoryReservation slot_memory_;
  std::vector<Slot> slots_;
};

}  // namespace winnow
