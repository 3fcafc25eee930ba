#include "executor/spill/block_form.h"

#include <algorithm>
#include <cstring>

namespace winnow {
namespace {

using Length = uint32_t;

/// Makes the text longer, and returns where the new part starts.
char* lengthen(std::string& text, size_t more_bytes) {
  text.resize(text.size() + more_bytes);
  return text.data() + text.size() - more_bytes;
}

template <typename T>
size_t content_bytes(const VectorReader<T>& values, Rows rows) {
  size_t bytes = 0;
  if constexpr (kIsBytes<T>) {
    for (const uint32_t row : rows) {
      bytes += values.is_null(row) ? 0 : values[row].size();
    }
  }
  return bytes;
}

template <typename T>
constexpr size_t kSlotBytes = kIsBytes<T> ? sizeof(Length) : sizeof(T);

/// Returns the end of what it has read.
template <typename T>
const char* decode_values(const char* next, Vector& column) {
  T* const values = column.mutable_values<T>();
  const char* contents = next + column.size() * kSlotBytes<T>;
  if constexpr (kIsBytes<T>) {
    for (size_t row = 0; row < column.size(); ++row) {
      Length length = 0;
      std::memcpy(&length, next + row * sizeof(Length), sizeof(Length));
      values[row] = T(std::string_view(contents, length));
      contents += length;
    }
  } else {
    std::memcpy(values, next, column.size() * sizeof(T));
  }
  return contents;
}

}  // namespace

void BlockEncoder::append(std::span<const Vector> columns, Rows rows) {
  columns_.resize(columns.size());
  for (size_t position = 0; position < columns.size(); ++position) {
    Column& column = columns_[position];
    with_physical(columns[position].type(), [&]<typename T>() {
      const VectorReader<T> values = columns[position].reader<T>();
      if (values.nulls) {
        column.nulls.resize(row_count_);
        std::ranges::transform(rows, lengthen(column.nulls, rows.size()),
                               [&](uint32_t row) { return values.is_null(row); });
      }

      const size_t more_contents = content_bytes(values, rows);
      char* slot = lengthen(column.values, rows.size() * kSlotBytes<T>);
      [[maybe_unused]] char* contents = lengthen(column.contents, more_contents);
      for (const uint32_t row : rows) {
        const T value = values.is_null(row) ? T() : values[row];
        if constexpr (kIsBytes<T>) {
          const auto length = static_cast<Length>(value.size());
          std::memcpy(slot, &length, sizeof(Length));
          contents = std::ranges::copy(value, contents).out;
        } else {
          std::memcpy(slot, &value, sizeof(T));
        }
        slot += kSlotBytes<T>;
      }
      bytes_ += rows.size() * kSlotBytes<T> + more_contents;
    });
  }
  row_count_ += rows.size();
}

std::string BlockEncoder::take() {
  std::string block;
  block.reserve(bytes_ + columns_.size() * (1 + row_count_));
  for (auto& [nulls, values, contents] : columns_) {
    block += static_cast<char>(!nulls.empty());
    nulls.resize(nulls.empty() ? 0 : row_count_);
    for (std::string* part : {&nulls, &values, &contents}) {
      block += *part;
      part->clear();
    }
  }
  row_count_ = 0;
  bytes_ = 0;
  return block;
}

size_t encoded_bytes(std::span<const Vector> columns, Rows rows) {
  size_t bytes = 0;
  for (const Vector& column : columns) {
    with_physical(column.type(), [&]<typename T>() {
      bytes += rows.size() * kSlotBytes<T> + content_bytes(column.reader<T>(), rows);
    });
  }
  return bytes;
}

Batch decode_block(const std::shared_ptr<const char[]>& block, std::span<const Type> types,
                   size_t row_count) {
  Batch batch{.columns = {}, .row_count = row_count};
  const char* next = block.get();
  for (const Type type : types) {
    Vector& column = batch.columns.emplace_back(Vector::flat(type, row_count));
    if (const bool has_nulls = *next++ != 0; has_nulls) {
      for (size_t row = 0; row < row_count; ++row) {
        if (*next++ != 0) {
          column.set_null(row);
        }
      }
    }
    with_physical(type, [&]<typename T>() {
      next = decode_values<T>(next, column);
      if constexpr (kIsBytes<T>) {
        column.heap().keep_alive(block);
      }
    });
  }
  return batch;
}

}  // namespace winnow
