#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// Sizes and durations as settings spell them, which is as PostgreSQL's do.
namespace winnow {

/// A number and then B, kB, MB, GB or TB (or KiB, MiB...), in powers of 1024. Bare: bytes.
std::optional<size_t> parse_bytes(std::string_view text);
/// A number and then ms, s, min (or m), h or d. Bare: milliseconds.
std::optional<std::chrono::milliseconds> parse_duration(std::string_view text);

/// In the largest unit that divides the amount: "4GB", "1500ms", "0".
std::string format_bytes(size_t bytes);
std::string format_duration(std::chrono::milliseconds duration);

}  // namespace winnow
