#pragma once

#include <span>
#include <vector>

#include "executor/rows/row_store.h"

namespace winnow {

/// Numbers the distinct keys that it is shown, from 0. NULL equals NULL. With no key columns there
/// is one group, from the start.
class GroupTable {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  GroupTable(std::span<const Type> key_types, MemoryAccount& memory);

  size_t size() const { return has_keys_ ? keys_.size() : 1; }
  size_t bytes() const { return keys_.bytes() + slot_memory_.bytes(); }
  /// A row for each group.
  Batch keys() const { return {keys_.view().columns, size()}; }

  void reserve(size_t group_count);

  /// Both set groups[row] for each of `rows`.
  void find_or_add(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups);
  /// kAbsent for keys that were never added. Threads may call it at once.
  void find(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups) const;

 private:
  /// Holds the high half of its key's hash, which also places it: see slot_of.
  struct Slot {
    uint32_t hash = 0;
    uint32_t group = kAbsent;
  };

  /// A row whose group is not known yet, and how far the search for it has come.
  struct Search {
    uint32_t row;
    uint32_t hash;
    uint32_t slot;
  };

  uint32_t slot_of(uint32_t hash) const {
    return static_cast<uint32_t>((hash * slots_.size()) >> 32);
  }
  uint32_t after(uint32_t slot) const {
    return (slot + 1) & static_cast<uint32_t>(slots_.size() - 1);
  }

  void add_by_code(const Vector& dictionary, Rows rows, std::span<uint32_t> groups);
  void add_by_few_codes(const Vector& dictionary, Rows rows, std::span<uint32_t> groups);
  void add_by_hash(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups);
  void find_by_hash(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups) const;

  std::vector<Search> begin_searches(std::span<const Vector> keys, Rows rows) const;
  /// One of the searches, moved on to a slot that is empty or has the same hash.
  Search advance(std::span<const Search> searches, size_t index) const;
  /// Leaves the searches whose rows are not in the group that was guessed, past that group's slot.
  void keep_mistaken(std::span<const Vector> keys, std::span<const uint32_t> groups,
                     std::vector<Search>& searches) const;

  bool has_keys_;
  RowStore keys_;
  MemoryReservation slot_memory_;
  std::vector<Slot> slots_;

  /// The blocks of a partition share a dictionary, so the groups of its codes are worth keeping.
  Vector last_dictionary_;
  std::vector<uint32_t> group_of_code_;
};

}  // namespace winnow
