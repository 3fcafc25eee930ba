#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/types/composite.h"

namespace winnow {

/// A view of a jsonb value, or of a value inside one. docs/formats/values.md describes the bytes.
class Jsonb {
 public:
  using Source = Composite;

  /// In the order in which values of different kinds sort. The numbers are stored.
  enum class Kind : uint8_t { kNull, kString, kNumber, kBool, kArray, kObject };

  explicit Jsonb(Composite value) : Jsonb(from_node(value.body())) {}

  Kind kind() const { return static_cast<Kind>(node_.front() & kKindMask); }
  bool is_array() const { return kind() == Kind::kArray; }
  bool is_object() const { return kind() == Kind::kObject; }
  bool is_scalar() const { return kind() < Kind::kArray; }
  /// As jsonb_typeof gives it.
  std::string_view kind_name() const;

  /// A string's characters, or any other scalar as it is printed. A number has no exponent.
  std::string_view text() const;
  bool boolean() const { return detail() != 0; }

  /// The number of elements or members; 0 for a scalar.
  size_t size() const;
  /// An element, or the value of a member. Members are in the order of `is_key_before`.
  Jsonb operator[](size_t index) const;
  std::string_view key(size_t index) const;
  /// Nothing unless this is an object that has the key.
  std::optional<Jsonb> find(std::string_view wanted) const;

  /// What a container holds of this value, or a Composite after its tag.
  std::string_view node() const { return node_; }
  /// The bytes of a Composite that holds this value alone.
  std::string to_composite() const;

  /// Shorter keys come first, as in PostgreSQL.
  static bool is_key_before(std::string_view left, std::string_view right) {
    return left.size() != right.size() ? left.size() < right.size() : left < right;
  }

 private:
  friend class JsonbContainer;
  friend class JsonbWriter;

  static constexpr int kDetailShift = 4;
  static constexpr int kKindMask = (1 << kDetailShift) - 1;

  Jsonb() = default;
  static Jsonb from_node(std::string_view node);

  /// A boolean's value, or the width in bytes of a container's numbers.
  size_t detail() const { return static_cast<uint8_t>(node_.front()) >> kDetailShift; }
  size_t header_number(size_t index) const;
  std::string_view part(size_t index) const;

  std::string_view node_;
};

/// PostgreSQL's order, for whole values.
int compare_jsonb(Jsonb left, Jsonb right);
uint64_t hash_jsonb(Jsonb value);

/// The operator @>. On arrays it takes quadratic time, so it calls `check` before each search of a
/// long one.
bool jsonb_contains(Jsonb container, Jsonb contained, const std::function<void()>& check);

}  // namespace winnow
