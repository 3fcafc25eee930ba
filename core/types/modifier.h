#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/types/value.h"

/// What varchar(n), numeric(p, s), timestamp(p) and interval(p) do to values.
namespace winnow {

/// The most digits of a second that any time has.
inline constexpr int32_t kMaxTimePrecision = 6;

/// What becomes of text that is too long. Spaces at its end are cut in either case.
enum class Overlong : uint8_t { kRefuse, kCut };

/// Rounds or cuts `value`, or each element of it. Throws 22001 or 22003 if it cannot fit.
Value apply_modifier(const Value& value, TypeModifier modifier, Overlong overlong);

/// As PostgreSQL spells it: "timestamp(3) with time zone".
std::string declared_name(Type type, const std::optional<TypeModifier>& modifier);

}  // namespace winnow
