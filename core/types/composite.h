#pragma once

#include <cstdint>
#include <string_view>

#include "core/types/type.h"

namespace winnow {

/// An interval, a jsonb or an array. It is held and stored as bytes, but values whose bytes differ
/// may be equal, as '1 day' and '24 hours' are. Its first byte names its type, so that two can be
/// compared with nothing else to hand.
struct Composite : std::string_view {
  Composite() = default;
  explicit Composite(std::string_view bytes) : std::string_view(bytes) {}

  static constexpr char tag_of(Type type) {
    return static_cast<char>(static_cast<uint8_t>(type.id) | (type.is_array ? kArrayBit : 0));
  }

  Type type() const {
    const auto tag = static_cast<uint8_t>(front());
    return {static_cast<TypeId>(tag & ~kArrayBit), (tag & kArrayBit) != 0};
  }
  /// What follows the tag.
  std::string_view body() const { return substr(1); }

 private:
  static constexpr uint8_t kArrayBit = 0x80;
};

/// SQL's order, for two values of one type.
int compare(Composite left, Composite right);
/// The same for values that compare equal. Never stored.
uint64_t hash_composite(Composite value);

}  // namespace winnow
