#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/types/composite.h"

/// The values of the types that only the catalog has. None is ever stored.
namespace winnow {

using Oid = uint32_t;

inline constexpr Oid kNoOid = 0;

/// A negative number stands for the oid with the same 32 bits.
Oid parse_oid(std::string_view text);

/// An oidvector is held as an oid[] is.
std::string parse_oid_vector(std::string_view text);
void format_oid_vector(Composite vector, std::string& out);

/// A "char" is held as its text form: nothing, one ASCII character, or a byte in octal.
std::string parse_char(std::string_view text);
char decode_char(std::string_view held);

/// A regclass or one of its like. It carries its object's name, so it needs no catalog to be
/// printed. Its bytes sort as its oid does.
struct ObjectReference {
  /// None in a value that has only been parsed. Its `name` is then yet to be looked up.
  Oid oid = kNoOid;
  std::string_view name;

  /// The result refers to `bytes`.
  static ObjectReference decode(std::string_view bytes);
  std::string encode() const;
};

/// The one kind of record that is a value: a row of information_schema._pg_expandarray.
struct NumberedElement {
  int16_t element = 0;
  int32_t position = 0;

  static NumberedElement decode(int64_t held) {
    return {static_cast<int16_t>(held >> 32), static_cast<int32_t>(held)};
  }
  int64_t encode() const { return (int64_t{element} << 32) + position; }
};

}  // namespace winnow
