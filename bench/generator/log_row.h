#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace winnow::bench {

struct Id128 {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  auto operator<=>(const Id128&) const = default;
};

/// A row of `logs`. Its views point into the generator that drew it.
struct LogRow {
  /// From the first midnight of the data. A late row may be from before it.
  std::chrono::milliseconds time{};
  Id128 trace;
  /// Written as a version 4 UUID, which has room for 122 of these bits.
  Id128 request;
  std::uint32_t address = 0;
  std::uint64_t user = 0;
  std::string_view service;
  std::uint64_t host = 0;
  std::string_view method;
  std::string_view path;
  int status = 0;
  std::uint64_t bytes = 0;
  std::int64_t duration_hundredths = 0;
  /// With JSON's escapes already in it.
  std::string message;
  /// A JSON object, or empty in a shape that has no such column.
  std::string attributes;
};

/// When the row with this number reaches the server. Its time is that or earlier.
constexpr std::chrono::milliseconds arrival_of(std::uint64_t row_number) {
  return std::chrono::milliseconds(60) * static_cast<std::int64_t>(row_number);
}

/// Appends the row as JSON, and a newline.
void append_line(const LogRow& row, fmt::memory_buffer& output);

}  // namespace winnow::bench
