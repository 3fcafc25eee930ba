#pragma once

#include <span>
#include <vector>

#include "executor/pipeline.h"

namespace winnow {

/// Orders rows by some of their columns.
class RowOrder {
 public:
  struct Key {
    size_t position;
    Type type;
    bool descending = false;
    bool nulls_first = false;
  };

  void add_key(Key key);
  const std::vector<Key>& keys() const { return keys_; }
  /// The order by only the first keys.
  RowOrder prefix(size_t key_count) const;

  /// Negative, zero or positive, by the keys from `first_key` on.
  int compare(const Batch& left, size_t left_row, const Batch& right, size_t right_row,
              size_t first_key = 0) const;
  /// Leaves those of `rows` that come before the one row of `limit`.
  void keep_before(const Batch& batch, const Batch& limit, Selection& rows) const;

  /// The positions of all the rows, in order. Ties stay as they are. It runs in parallel.
  std::vector<uint32_t> sort(const Batch& rows, const ExecutionContext& context) const;

 private:
  /// For values that are not NULL.
  using Comparer = int (*)(const Vector& left, size_t left_row, const Vector& right,
                           size_t right_row);

  std::vector<Key> keys_;
  std::vector<Comparer> comparers_;
};

}  // namespace winnow
