#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace winnow {

/// A uuid is held as its 16 bytes.
struct Uuid {
  static constexpr size_t kBytes = 16;

  std::array<char, kBytes> octets;

  /// Takes 32 hex digits, with a dash after any group of four, and in braces or not.
  static std::optional<Uuid> parse(std::string_view text);
  static void format(std::string_view bytes, std::string& out);

  std::string_view bytes() const { return {octets.data(), octets.size()}; }
};

}  // namespace winnow
