#pragma once

#include <span>
#include <string>

#include "core/vector/vector.h"

namespace winnow {

/// The names that lead from the top of a jsonb value to a member, through objects alone.
using MemberPath = std::span<const std::string>;

/// Cuts each value down to the least that answers alike for `->`, `?` and `@>` along the path. An
/// object on the way keeps only the next member. Anything else there becomes an empty object or,
/// if it is the next name or has that as an element, that string. The empty path keeps all.
Vector narrow_to_member(const Vector& values, MemberPath path);

}  // namespace winnow
