#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/types/physical.h"
#include "core/types/type.h"

namespace winnow {

/// One value that owns its bytes: a literal, a parameter, a minimum. Rows travel in Vectors.
class Value {
 public:
  Value() = default;
  /// The NULL of `type`.
  explicit Value(Type type) : type_(type) {}

  /// `T` is the physical type of `type`.
  template <typename T>
  static Value of(Type type, const T& content) {
    Value value(type);
    value.content_.emplace<Stored<T>>(content);
    return value;
  }

  static Value boolean(bool content) { return of(kBoolean, content); }
  static Value bigint(int64_t content) { return of(kBigInt, content); }
  static Value text(std::string_view content) { return of(kText, content); }
  static Value array(Type element_type, std::span<const Value> elements);

  Type type() const { return type_; }
  bool is_null() const { return content_.index() == 0; }

  /// Bytes are valid for as long as the value stays where it is.
  template <typename T>
  T as() const {
    return T(std::get<Stored<T>>(content_));
  }

  /// The elements of an array that is not NULL.
  std::vector<Value> elements() const;

  /// The same type and the same representation: unlike in SQL, 7.5 is not 7.50, nor 0 -0.
  bool operator==(const Value& other) const;

 private:
  template <typename T>
  using Stored = std::conditional_t<kIsBytes<T>, std::string, T>;

  Type type_;
  std::variant<std::monostate, bool, int64_t, double, Decimal, std::string> content_;
};

/// SQL's order, for values of one physical type that are not NULL.
int compare(const Value& left, const Value& right);

}  // namespace winnow
