#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/vector/vector.h"

namespace winnow {

/// Rows of jsonb objects, as a column for each member that many of them have. Such a column repeats
/// itself as a table's do, and can be read without the others.
struct SplitObjects {
  struct Member {
    std::string_view name;
    Vector values;  ///< Of jsonb, and NULL where an object has no such member.
  };

  std::vector<Member> members;  ///< In the order of Jsonb::is_key_before.
  Vector remainders;            ///< The objects without those members.

  /// Nothing unless there are enough values, all are objects, and some names are common. The
  /// commonest are taken. The names point into the values.
  static std::optional<SplitObjects> of(std::span<const std::string_view> values,
                                        size_t most_members);

  /// Writes the whole objects to the start of `into`.
  void join(Vector& into) const;
};

/// For each row, an object that has this member alone, or none. A dictionary stays one.
Vector objects_around(const SplitObjects::Member& member);

}  // namespace winnow
