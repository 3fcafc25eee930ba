#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace winnow {

/// The candidate that `wanted` is most likely a slip for, if any is near enough. Case is ignored.
std::optional<std::string_view> closest_spelling(std::string_view wanted,
                                                 std::span<const std::string_view> candidates);

}  // namespace winnow
