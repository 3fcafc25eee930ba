#pragma once

#include <vector>

#include "core/vector/vector.h"

namespace winnow {

/// The constants of an IN list, hashed. Immutable.
class ValueSet {
 public:
  /// `array` is not NULL.
  explicit ValueSet(const Value& array);

  const Vector& members() const { return members_; }

  /// SQL's `values IN (members)` for the given rows: NULL where it finds nothing but cannot be
  /// sure.
  Vector test(const Vector& values, Rows rows) const;

 private:
  template <typename T>
  size_t slot_of(const VectorReader<T>& members, const T& value) const;

  Vector members_;
  std::vector<uint32_t> slots_;  ///< Open addressing: a position in members_, plus one; or 0.
};

}  // namespace winnow
