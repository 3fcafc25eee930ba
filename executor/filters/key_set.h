#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "executor/filters/key_summaries.h"
#include "executor/rows/group_table.h"
#include "planner/scan_counters.h"
#include "storage/encoding/block_screen.h"

namespace winnow {

/// A runtime filter: the distinct keys of one side of a join. NULL is a key like any other.
/// Thread-safe.
///
/// It starts as the join's own hash table. Once that has rejected as many values as there are keys,
/// which shows that the work will be repaid, it builds a summary to ask instead.
class KeySet {
 public:
  /// What a reader has learnt of a dictionary that its blocks share. Not thread-safe.
  struct Verdicts {
    /// Whether all of a dictionary's entries are defined, as those of a stored column are. A
    /// function computes only those that are in use.
    bool are_entries_defined = false;
    Vector entries = {};
    std::vector<uint8_t> by_code = {};
    size_t unknown_count = 0;
  };

  /// `table` has one key column.
  KeySet(std::shared_ptr<const GroupTable> table, const ExecutionContext& context);

  /// Flat.
  const Vector& keys() const { return keys_; }

  /// Leaves in `rows` exactly those whose value is a key.
  void keep_members(const Vector& values, Selection& rows) const;
  /// Leaves those, and perhaps a few others. Returns how it told.
  KeyTest keep_likely(const Vector& values, Selection& rows, Verdicts& verdicts);

  /// For a scan to ask of a block before it decodes that. Each is null until it has been earned.
  BlockScreens block_screens() const {
    return {of_entries_.is_settled && tail_screen_ ? &*tail_screen_ : nullptr,
            of_values_.is_settled && bitmap_ ? &*bitmap_ : nullptr};
  }

  /// Whether any scan has left out rows on its account.
  bool has_dropped_rows() const { return has_dropped_rows_; }
  void note_dropped_rows() { has_dropped_rows_ = true; }

 private:
  /// Whether a summary has earned its making, and been made.
  struct Progress {
    std::atomic<uint64_t> rejected = 0;
    std::atomic<bool> is_settled = false;  ///< Set after its summaries, which then never change.
    MemoryReservation memory;
  };

  KeyTest keep_by_value(const Vector& values, Selection& rows);
  void keep_by_code(const Vector& dictionary, Selection& rows, Verdicts& verdicts);
  void keep_held_entries(const Vector& entries, Selection& codes);
  /// As keep_members. Calls `summarize` if this is the call that earns it.
  void keep_and_earn(const Vector& values, Selection& rows, Progress& progress,
                     const std::function<void()>& summarize) const;

  std::shared_ptr<const GroupTable> table_;
  Vector keys_;
  const ExecutionContext& context_;
  std::atomic<bool> has_dropped_rows_ = false;

  Progress of_values_;
  std::optional<DenseBitmap> bitmap_;
  std::optional<KeyBloom> bloom_;

  Progress of_entries_;
  std::optional<HashScreen> screen_;
  std::optional<TailScreen> tail_screen_;
};

/// Finds the distinct keys for a filter that cannot share a join's table.
class KeyCollector {
 public:
  KeyCollector(Type type, const ExecutionContext& context);

  void add(const Vector& values, Rows rows);
  /// Null if there was no memory for it.
  const std::shared_ptr<GroupTable>& table() const { return table_; }

 private:
  const ExecutionContext& context_;
  std::shared_ptr<GroupTable> table_;
};

/// Where a join leaves a filter before the scans that use it start. It may be left empty.
using KeySlot = std::shared_ptr<std::optional<KeySet>>;

}  // namespace winnow
