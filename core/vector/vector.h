#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/types/value.h"
#include "core/vector/heap.h"
#include "core/vector/selection.h"

namespace winnow {

/// Reads the rows of a vector of any form. Valid for as long as the vector.
template <typename T>
struct VectorReader {
  const T* entries;
  const bool* nulls;      ///< One for each entry; null if no entry is NULL.
  const uint32_t* codes;  ///< Null unless the vector is a dictionary.
  size_t row_mask;        ///< 0 for a constant, and all ones otherwise.

  size_t entry_of(size_t row) const { return codes ? codes[row] : row & row_mask; }
  bool is_null(size_t row) const { return nulls && nulls[entry_of(row)]; }
  /// Only for a row that is not NULL.
  const T& operator[](size_t row) const { return entries[entry_of(row)]; }
};

/// One column of a batch. Copies share their contents, which only the maker writes, before it
/// shares them. A kernel that is given a selection leaves the other rows of its result undefined.
class Vector {
 public:
  enum class Form : uint8_t {
    kFlat,        ///< An entry for each row.
    kConstant,    ///< One entry for all rows.
    kDictionary,  ///< A code for each row, which picks an entry. NULL is an entry like any other.
  };

  Vector() = default;

  /// Rows that are yet to be written, none of them NULL.
  static Vector flat(Type type, size_t size);
  static Vector constant(const Value& value, size_t size);
  /// `entries` is flat or constant.
  static Vector dictionary(Vector entries, std::shared_ptr<const uint32_t[]> codes, size_t size);

  Type type() const { return type_; }
  Form form() const { return form_; }
  size_t size() const { return size_; }
  bool may_have_nulls() const { return nulls_ != nullptr; }

  template <typename T>
  VectorReader<T> reader() const {
    return {static_cast<const T*>(entries_.get()), nulls_.get(), codes_.get(),
            form_ == Form::kConstant ? 0 : ~size_t{0}};
  }

  bool is_null(size_t row) const { return reader<char>().is_null(row); }
  Value value_at(size_t row) const;

  /// A dictionary's entries as a flat vector, and its codes.
  Vector entries() const;
  size_t entry_count() const { return entry_count_; }
  const std::shared_ptr<const uint32_t[]>& codes() const { return codes_; }

  /// The given rows, in that order, which may be any. Bytes and dictionaries are shared.
  Vector take(Rows rows) const;
  /// `count` rows from `first` on. Nothing is copied.
  Vector slice(size_t first, size_t count) const;
  /// The same values under another type of the same physical type.
  Vector relabel(Type type) const;

  /// What a flat copy would take.
  size_t flat_bytes() const;

  // For the maker of a flat vector.
  template <typename T>
  T* mutable_values() {
    return static_cast<T*>(entries_.get());
  }
  void set_null(size_t row);
  /// Holds the bytes of the values.
  Heap& heap();
  /// Writes `value`, copying its bytes.
  template <typename T>
  void set(size_t row, const T& value) {
    if constexpr (kIsBytes<T>) {
      mutable_values<T>()[row] = T(heap().store(value));
    } else {
      mutable_values<T>()[row] = value;
    }
  }
  void set_value(size_t row, const Value& value);
  /// Writes the given rows of `source` to the same positions. Both of these share its bytes.
  void copy_rows(const Vector& source, Rows rows);
  /// Writes all the rows of `source`, from position `first` on.
  void copy_to(size_t first, const Vector& source);

 private:
  friend class VectorBuilder;

  Type type_;
  Form form_ = Form::kFlat;
  size_t size_ = 0;
  size_t entry_count_ = 0;
  std::shared_ptr<void> entries_;
  std::shared_ptr<bool[]> nulls_;
  std::shared_ptr<const uint32_t[]> codes_;
  std::shared_ptr<Heap> heap_;
};

/// A flat vector of the elements of an array that is not NULL.
Vector elements_of(const Value& array);

/// Some rows of some columns. It may have rows and no columns, as the input of count(*) has.
struct Batch {
  std::vector<Vector> columns;
  size_t row_count = 0;

  Batch take(Rows rows) const;
  Batch slice(size_t first, size_t count) const;
  size_t flat_bytes() const;
};

}  // namespace winnow
