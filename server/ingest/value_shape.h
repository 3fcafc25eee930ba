#pragma once

#include <cstdint>
#include <string_view>

#include "core/types/type.h"
#include "server/ingest/row_reader.h"

namespace winnow {

/// What a value can be stored as without losing anything. This is far stricter than SQL's input
/// syntax, under which 007 is an integer, 32 hex digits are a uuid and 10/8 is a network.
enum class Shape : uint8_t {
  kTrueOrFalse,
  kSmallInteger,   ///< Exact as a bigint and as a double.
  kLargeInteger,   ///< Exact only as a bigint.
  kFraction,       ///< A double gives all its digits back.
  kNumberOrHex,    ///< A cell such as 1e10, which may well be an id.
  kCommaFraction,  ///< A cell such as 17,52. It stays text.
  kTime,
  kDashedUuid,
  kAddress,
  kOther,
};

/// `field` is not NULL.
Shape shape_of(const Field& field);

/// The shapes that a column has shown.
class ShapeSet {
 public:
  void add(Shape shape) { bits_ |= bit(shape); }
  bool has(Shape shape) const { return (bits_ & bit(shape)) != 0; }
  bool empty() const { return bits_ == 0; }

  /// The narrowest type that holds them all, which is text if there are none.
  Type type() const;

 private:
  static constexpr uint32_t bit(Shape shape) { return 1U << static_cast<uint32_t>(shape); }

  uint32_t bits_ = 0;
};

/// Whether `text`, which is trimmed and is valid input for `type`, is stored without loss.
bool is_kept_exactly(std::string_view text, Type type);

/// JSON's grammar of numbers, which has no leading zeros and no plus sign.
bool is_json_number(std::string_view text);

}  // namespace winnow
