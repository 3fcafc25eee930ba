#pragma once

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include "core/types/value.h"

/// Arrays as bytes: the tag, and then the elements end to end. See docs/formats/values.md.
namespace winnow {

/// A view of one element, or of NULL.
class ArrayElement {
 public:
  ArrayElement() = default;

  bool is_null() const { return is_null_; }
  /// `T` is the physical type of the elements.
  template <typename T>
  T as() const;
  Value to_value(Type element_type) const;

 private:
  friend class ArrayView;
  friend class ArrayWriter;

  std::string_view content_;
  bool is_null_ = true;
};

/// Reads an array in place. Finding an element, or their number, takes a walk from the start.
class ArrayView {
 public:
  using Source = Composite;

  class Iterator {
   public:
    using value_type = ArrayElement;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(std::string_view elements) : rest_(elements) { ++*this; }

    ArrayElement operator*() const { return element_; }
    Iterator& operator++();
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return is_past_end_; }

   private:
    std::string_view rest_;
    ArrayElement element_;
    bool is_past_end_ = true;
  };

  explicit ArrayView(Composite array) : array_(array) {}

  Composite bytes() const { return array_; }
  Type element_type() const { return array_.type().element(); }
  bool empty() const { return array_.body().empty(); }
  size_t size() const;

  Iterator begin() const { return Iterator(array_.body()); }
  static std::default_sentinel_t end() { return {}; }

 private:
  Composite array_;
};

class ArrayWriter {
 public:
  explicit ArrayWriter(Type element_type) : bytes_(1, Composite::tag_of(element_type.array())) {}

  // Each appends an element, which must be of the array's type.
  void add(bool value);
  void add(int64_t value);
  void add(double value);
  void add(const Decimal& value);
  void add(std::string_view bytes);
  void add(const char* text) = delete;
  void add_null() { bytes_ += '\0'; }
  void add_element(ArrayElement element);
  void add_value(const Value& value);

  void add_all(ArrayView array) { bytes_ += array.bytes().body(); }

  /// The array so far. Valid until the next change.
  ArrayView view() const { return ArrayView(Composite(bytes_)); }
  size_t size_bytes() const { return bytes_.size(); }
  std::string finish() && { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// SQL's order, except that NULL equals NULL and comes after all else.
int compare_elements(ArrayElement left, ArrayElement right, Type element_type);
/// Element by element, and then the shorter first.
int compare_arrays(Composite left, Composite right);
uint64_t hash_array(Composite array);

}  // namespace winnow
