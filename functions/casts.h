#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "functions/function.h"

namespace winnow {

/// Where a cast may happen, from the most permissive place to the least.
enum class CastContext : uint8_t {
  kImplicit,    ///< Anywhere.
  kAssignment,  ///< Into a column, or on request.
  kExplicit,    ///< On request.
};

inline constexpr std::string_view kCastName = "cast";

/// For two different types, neither of them unknown.
bool can_cast(Type from, Type to, CastContext context);
/// For a cast that exists. Its own parameter and result types mean nothing: the call has them.
const Function& cast_function(Type from, Type to);

/// Applies a type modifier. Its arguments are a value and three constants: the precision, the
/// scale, and whether to cut text that is too long. The call has the value's type.
const Function& modifier_function();

/// The type in which values of all these types meet, as in CASE or an IN list: text if all are
/// unknown, and nothing if there is none.
std::optional<Type> common_type(std::span<const Type> types);

}  // namespace winnow
