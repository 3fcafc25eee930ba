#include "executor/rows/row_store.h"

#include <limits>

#include "core/error.h"

namespace winnow {
namespace {

/// Between two checks for a cancel.
constexpr size_t kRowsPerCopy = size_t{1} << 16;

void check_if_many(size_t row_count, const ExecutionContext& context) {
  if (row_count > kRowsPerCopy) {
    context.check_interruption();
  }
}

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

void require_numberable(size_t row_count) {
  if (row_count >= std::numeric_limits<uint32_t>::max()) {
    throw Error(sqlstate::kProgramLimitExceeded, "an operator can hold at most 2^32 rows");
  }
}

}  // namespace

RowStore::RowStore(std::span<const Type> types, MemoryAccount& memory)
    : columns_(types.begin(), types.end()), memory_(memory) {}

void RowStore::append(std::span<const Vector> columns, Rows rows) {
  require_numberable(size_ + rows.size());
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

Vector count_from(int64_t first, size_t count) {
  Vector numbers = Vector::flat(kBigInt, count);
  std::iota(numbers.mutable_values<int64_t>(), numbers.mutable_values<int64_t>() + count, first);
  return numbers;
}

Batch concatenate(std::span<const Batch> pieces, std::span<const Type> types,
                  const ExecutionContext& context) {
  Batch all;
  for (const Batch& piece : pieces) {
    all.row_count += piece.row_count;
  }
  require_numberable(all.row_count);
  for (size_t position = 0; position < types.size(); ++position) {
    Vector& column = all.columns.emplace_back(Vector::flat(types[position], all.row_count));
    size_t first = 0;
    for (const Batch& piece : pieces) {
      const Vector& values = piece.columns[position];
      for (size_t done = 0; done < piece.row_count; done += kRowsPerCopy) {
        check_if_many(all.row_count, context);
        column.copy_to(first + done,
                       piece.row_count <= kRowsPerCopy
                           ? values
                           : values.slice(done, std::min(kRowsPerCopy, piece.row_count - done)));
      }
      first += piece.row_count;
    }
  }
  return all;
}

Vector take_many(const Vector& values, Rows rows, const ExecutionContext& context) {
  if (rows.size() <= kRowsPerCopy || values.form() != Vector::Form::kFlat) {
    return values.take(rows);
  }
  Vector taken = Vector::flat(values.type(), rows.size());
  for (size_t done = 0; done < rows.size(); done += kRowsPerCopy) {
    context.check_interruption();
    taken.copy_to(done,
                  values.take(rows.subspan(done, std::min(kRowsPerCopy, rows.size() - done))));
  }
  return taken;
}

}  // namespace winnow
