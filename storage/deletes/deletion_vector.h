#pragma once

#include <cstdint>
#include <optional>

#include "core/error.h"
#include "core/vector/selection.h"
#include "storage/deletes/row_set.h"

namespace winnow {

/// A point in a database's history.
struct Moment {
  uint64_t commit_number = 0;  ///< 0 for any before the server started.
  int64_t time = 0;            ///< In microseconds since 1970.
};

/// The rows of one partition that a snapshot lacks: some, and never all. Immutable.
class DeletionVector {
 public:
  DeletionVector(RowSet rows, Moment since);
  /// One that could not be read. Whatever needs its rows throws `fault`.
  DeletionVector(Error fault, uint64_t count, Moment since);

  uint64_t count() const { return count_; }
  /// None of them was deleted before this.
  const Moment& since() const { return since_; }
  const std::optional<Error>& fault() const { return fault_; }
  const RowSet& rows() const;

  /// Makes `words` the RowMask of the `count` rows from `first` on.
  void fill_mask(uint64_t first, size_t count, std::span<uint64_t> words) const;
  /// Those of the `count` rows from `first` on that are not deleted, numbered from 0.
  Selection live_rows(uint64_t first, size_t count) const;

 private:
  RowSet rows_;
  uint64_t count_;
  Moment since_;
  std::optional<Error> fault_;
};

}  // namespace winnow
