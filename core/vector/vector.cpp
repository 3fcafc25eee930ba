#include "core/vector/vector.h"

#include <algorithm>

#include "core/error.h"

namespace winnow {

Vector Vector::flat(Type type, size_t size) {
  Vector vector;
  vector.type_ = type;
  vector.size_ = size;
  vector.entry_count_ = size;
  with_physical(type, [&]<typename T>() { vector.entries_ = allocate_array<T>(size); });
  return vector;
}

Vector Vector::constant(const Value& value, size_t size) {
  Vector vector = flat(value.type(), 1);
  vector.set_value(0, value);
  vector.form_ = Form::kConstant;
  vector.size_ = size;
  return vector;
}

Vector Vector::dictionary(Vector entries, std::shared_ptr<const uint32_t[]> codes, size_t size) {
  WINNOW_CHECK(entries.form_ != Form::kDictionary);
  if (entries.form_ == Form::kFlat) {
    entries.form_ = Form::kDictionary;
    entries.entry_count_ = entries.size_;
    entries.codes_ = std::move(codes);
  }
  entries.size_ = size;
  return entries;
}

Value Vector::value_at(size_t row) const {
  if (is_null(row)) {
    return Value(type_);
  }
  return with_physical(type_, [&]<typename T>() { return Value::of(type_, reader<T>()[row]); });
}

Vector Vector::entries() const {
  Vector entries = *this;
  entries.form_ = Form::kFlat;
  entries.size_ = entry_count_;
  entries.codes_.reset();
  return entries;
}

Vector Vector::take(Rows rows) const {
  if (form_ != Form::kFlat) {
    Vector taken = *this;
    taken.size_ = rows.size();
    if (form_ == Form::kDictionary) {
      auto codes = allocate_array<uint32_t>(rows.size());
      std::ranges::transform(rows, codes.get(),
                             [from = codes_.get()](uint32_t row) { return from[row]; });
      taken.codes_ = std::move(codes);
    }
    return taken;
  }

  Vector taken = flat(type_, rows.size());
  taken.heap_ = heap_;
  with_physical(type_, [&]<typename T>() {
    const VectorReader<T> from = reader<T>();
    T* to = taken.mutable_values<T>();
    for (size_t index = 0; index < rows.size(); ++index) {
      if (from.is_null(rows[index])) {
        taken.set_null(index);
      } else {
        to[index] = from.entries[rows[index]];
      }
    }
  });
  return taken;
}

Vector Vector::slice(size_t first, size_t count) const {
  Vector part = *this;
  part.size_ = count;
  if (form_ == Form::kDictionary) {
    part.codes_ = {codes_, codes_.get() + first};
  } else if (form_ == Form::kFlat) {
    part.entry_count_ = count;
    with_physical(type_, [&]<typename T>() {
      part.entries_ = {entries_, static_cast<T*>(entries_.get()) + first};
    });
    if (nulls_) {
      part.nulls_ = {nulls_, nulls_.get() + first};
    }
  }
  return part;
}

Vector Vector::relabel(Type type) const {
  WINNOW_CHECK(type.physical() == type_.physical());
  Vector relabelled = *this;
  relabelled.type_ = type;
  return relabelled;
}

size_t Vector::flat_bytes() const {
  return with_physical(type_, [&]<typename T>() {
    size_t bytes = size_ * sizeof(T);
    if constexpr (kIsBytes<T>) {
      const VectorReader<T> values = reader<T>();
      for (size_t row = 0; row < size_; ++row) {
        bytes += values.is_null(row) ? 0 : values[row].size();
      }
    }
    return bytes;
  });
}

void Vector::set_null(size_t row) {
  if (!nulls_) {
    nulls_ = std::make_shared<bool[]>(entry_count_);
  }
  nulls_.get()[row] = true;
}

void Vector::set_value(size_t row, const Value& value) {
  if (value.is_null()) {
    set_null(row);
  } else {
    with_physical(type_, [&]<typename T>() { set(row, value.as<T>()); });
  }
}

Heap& Vector::heap() {
  if (!heap_) {
    heap_ = std::make_shared<Heap>();
  }
  return *heap_;
}

void Vector::copy_rows(const Vector& source, Rows rows) {
  if (source.heap_) {
    heap().keep_alive(source.heap_);
  }
  with_physical(type_, [&]<typename T>() {
    const VectorReader<T> from = source.reader<T>();
    for (const uint32_t row : rows) {
      if (from.is_null(row)) {
        set_null(row);
      } else {
        mutable_values<T>()[row] = from[row];
      }
    }
  });
}

void Vector::copy_to(size_t first, const Vector& source) {
  if (source.heap_) {
    heap().keep_alive(source.heap_);
  }
  with_physical(type_, [&]<typename T>() {
    const VectorReader<T> from = source.reader<T>();
    T* to = mutable_values<T>() + first;
    for (size_t row = 0; row < source.size(); ++row) {
      if (from.is_null(row)) {
        set_null(first + row);
      } else {
        to[row] = from[row];
      }
    }
  });
}

Vector elements_of(const Value& array) {
  const std::vector<Value> elements = array.elements();
  Vector vector = Vector::flat(array.type().element(), elements.size());
  for (size_t row = 0; row < elements.size(); ++row) {
    vector.set_value(row, elements[row]);
  }
  return vector;
}

Batch Batch::take(Rows rows) const {
  Batch taken{.columns = {}, .row_count = rows.size()};
  taken.columns.reserve(columns.size());
  for (const Vector& column : columns) {
    taken.columns.push_back(column.take(rows));
  }
  return taken;
}

Batch Batch::slice(size_t first, size_t count) const {
  Batch part{.columns = {}, .row_count = count};
  part.columns.reserve(columns.size());
  for (const Vector& column : columns) {
    part.columns.push_back(column.slice(first, count));
  }
  return part;
}

size_t Batch::flat_bytes() const {
  size_t bytes = 0;
  for (const Vector& column : columns) {
    bytes += column.flat_bytes();
  }
  return bytes;
}

}  // namespace winnow
