#pragma once

#include <utility>

#include "core/vector/vector.h"

namespace winnow {

/// Makes a flat vector a row at a time. It copies all bytes, so the result holds on to nothing.
class VectorBuilder {
 public:
  explicit VectorBuilder(Type type, size_t expected_rows = 0)
      : vector_(Vector::flat(type, expected_rows)) {
    vector_.size_ = 0;
  }

  Type type() const { return vector_.type(); }
  size_t size() const { return vector_.size(); }

  /// `T` is the physical type of the vector's type.
  template <typename T>
  void append(const T& value) {
    vector_.set(add_row(), value);
  }
  void append_null() { vector_.set_null(add_row()); }
  void append_value(const Value& value) { vector_.set_value(add_row(), value); }
  void append_row(const Vector& source, size_t row);
  void append_rows(const Vector& source, Rows rows);

  /// The rows so far. Valid until the next append.
  const Vector& view() const { return vector_; }
  /// Leaves the builder empty.
  Vector finish() { return std::exchange(*this, VectorBuilder(type())).vector_; }

 private:
  size_t add_row() {
    if (vector_.size_ == vector_.entry_count_) {
      grow();
    }
    return vector_.size_++;
  }
  void grow();

  Vector vector_;  ///< Its entry count is the capacity.
};

}  // namespace winnow
