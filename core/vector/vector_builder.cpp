#include "core/vector/vector_builder.h"

#include <algorithm>

namespace winnow {

void VectorBuilder::append_row(const Vector& source, size_t row) {
  const auto position = static_cast<uint32_t>(row);
  append_rows(source, {&position, 1});
}

void VectorBuilder::append_rows(const Vector& source, Rows rows) {
  with_physical(type(), [&]<typename T>() {
    const VectorReader<T> values = source.reader<T>();
    for (const uint32_t row : rows) {
      if (values.is_null(row)) {
        append_null();
      } else {
        append(values[row]);
      }
    }
  });
}

void VectorBuilder::grow() {
  constexpr size_t kSmallestCapacity = 16;
  const size_t size = vector_.size_;
  Vector larger = Vector::flat(type(), std::max(2 * size, kSmallestCapacity));
  with_physical(type(), [&]<typename T>() {
    std::memcpy(larger.entries_.get(), vector_.entries_.get(), size * sizeof(T));
  });
  if (vector_.nulls_) {
    larger.nulls_ = std::make_shared<bool[]>(larger.entry_count_);
    std::copy_n(vector_.nulls_.get(), size, larger.nulls_.get());
  }
  larger.heap_ = std::move(vector_.heap_);
  larger.size_ = size;
  vector_ = std::move(larger);
}

}  // namespace winnow
