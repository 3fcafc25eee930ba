#pragma once

#include <span>
#include <vector>

#include "core/memory.h"
#include "core/vector/vector_builder.h"

namespace winnow {

/// Rows that an operator keeps, copied out of their batches and charged to the query.
class RowStore {
 public:
  RowStore(std::span<const Type> types, MemoryAccount& memory);

  size_t size() const { return size_; }
  /// Valid until the next append.
  const Vector& column(size_t position) const { return columns_[position].view(); }

  /// `columns` has one vector for each of the store's.
  void append(std::span<const Vector> columns, Rows rows);
  /// The rows so far. They stay valid, but are charged for only while the store lives.
  Batch view() const;

 private:
  std::vector<VectorBuilder> columns_;
  size_t size_ = 0;
  MemoryReservation memory_;
};

/// Orders a row of one vector against a row of another of the same type, with NULL after all else.
using RowComparer = int (*)(const Vector& left, size_t left_row, const Vector& right,
                            size_t right_row);

RowComparer comparer_for(Type type);

}  // namespace winnow
