#include "executor/operators/row_store.h"

#include <limits>

#include "core/error.h"

namespace winnow {
namespace {

/// A builder doubles as it grows, so a value may cost two slots.
size_t bytes_to_store(const Vector& column, Rows rows) {
  return with_physical(column.type(), [&]<typename T>() {
    size_t bytes = rows.size() * 2 * sizeof(T);
    if constexpr (kIsBytes<T>) {
      const VectorReader<T> values = column.reader<T>();
      for (const uint32_t row : rows) {
        bytes += values.is_null(row) ? 0 : values[row].size();
      }
    }
    return bytes;
  });
}

template <typename T>
int compare_rows(const Vector& left, size_t left_row, const Vector& right, size_t right_row) {
  const VectorReader<T> a = left.reader<T>();
  const VectorReader<T> b = right.reader<T>();
  if (a.is_null(left_row) || b.is_null(right_row)) {
    return static_cast<int>(a.is_null(left_row)) - static_cast<int>(b.is_null(right_row));
  }
  return three_way(a[left_row], b[right_row]);
}

}  // namespace

RowStore::RowStore(std::span<const Type> types, MemoryAccount& memory)
    : columns_(types.begin(), types.end()), memory_(memory) {}

void RowStore::append(std::span<const Vector> columns, Rows rows) {
  if (size_ + rows.size() >= std::numeric_limits<uint32_t>::max()) {
    throw Error(sqlstate::kProgramLimitExceeded, "an operator can hold at most 2^32 rows");
  }
  size_t bytes = 0;
  for (const Vector& column : columns) {
    bytes += bytes_to_store(column, rows);
  }
  memory_.grow(bytes);

  for (size_t position = 0; position < columns_.size(); ++position) {
    columns_[position].append_rows(columns[position], rows);
  }
  size_ += rows.size();
}

Batch RowStore::view() const {
  Batch rows{.columns = {}, .row_count = size_};
  for (const VectorBuilder& column : columns_) {
    rows.columns.push_back(column.view());
  }
  return rows;
}

RowComparer comparer_for(Type type) {
  return with_physical(type, []<typename T>() -> RowComparer { return compare_rows<T>; });
}

}  // namespace winnow
