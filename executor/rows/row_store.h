#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/memory.h"
#include "core/vector/vector_builder.h"
#include "executor/pipeline.h"

namespace winnow {

/// About what sorting or indexing a row takes beside the row itself.
inline constexpr size_t kWorkingBytesPerRow = 24;

/// Rows that an operator keeps, copied out of their batches and charged to the query.
class RowStore {
 public:
  RowStore(std::span<const Type> types, MemoryAccount& memory);

  size_t size() const { return size_; }
  size_t bytes() const { return memory_.bytes(); }
  /// The same, with what it will take to sort or index them.
  size_t working_bytes() const { return bytes() + size_ * kWorkingBytesPerRow; }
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

/// Bigints that count up.
Vector count_from(int64_t first, size_t count);

/// The rows of the pieces one after another. Their bytes are shared.
Batch concatenate(std::span<const Batch> pieces, std::span<const Type> types,
                  const ExecutionContext& context);

/// Vector::take, for so many rows that a cancel must be heeded on the way.
Vector take_many(const Vector& values, Rows rows, const ExecutionContext& context);

/// Calls `visit(batch, position of its first row)` for each batch's worth of `rows`.
template <typename Visitor>
void for_each_slice(const Batch& rows, const ExecutionContext& context, Visitor visit) {
  for (size_t first = 0; first < rows.row_count; first += context.batch_rows) {
    context.check_interruption();
    visit(rows.slice(first, std::min(context.batch_rows, rows.row_count - first)), first);
  }
}

/// Calls `visit(rows)` for each batch's worth of the positions.
template <typename Visitor>
void for_each_slice(Rows positions, const ExecutionContext& context, Visitor visit) {
  for (size_t first = 0; first < positions.size(); first += context.batch_rows) {
    context.check_interruption();
    visit(positions.subspan(first, std::min(context.batch_rows, positions.size() - first)));
  }
}

}  // namespace winnow
