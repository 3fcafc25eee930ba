#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

/// Text is UTF-8 without NUL. Case and space are ASCII's, as under PostgreSQL's C collation.
namespace winnow {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

constexpr bool is_continuation_byte(char c) {
  return (static_cast<unsigned char>(c) & 0xC0) == 0x80;
}

constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
}

constexpr char to_upper(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c;
}

inline constexpr std::string_view kHexDigits = "0123456789abcdef";

/// A table, since branches on random digits are mispredicted.
inline constexpr std::array<int8_t, 256> kHexValues = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t value = 0; value < kHexDigits.size(); ++value) {
    values[static_cast<unsigned char>(kHexDigits[value])] = static_cast<int8_t>(value);
    values[static_cast<unsigned char>(to_upper(kHexDigits[value]))] = static_cast<int8_t>(value);
  }
  return values;
}();

/// 0 to 15, or -1 where `c` is not a hexadecimal digit of either case.
constexpr int hex_digit_value(char c) {
  return kHexValues[static_cast<unsigned char>(c)];
}

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equals_ignoring_case(std::string_view left, std::string_view right);
std::string_view trim(std::string_view text);

/// The bytes in the first character of `text`, which is not empty; 0 if it is NUL or not UTF-8.
size_t valid_character_length(std::string_view text);
/// The offset of the first byte that is NUL or not UTF-8, or npos.
size_t find_invalid_text(std::string_view text);
/// Throws 22021 where find_invalid_text finds something.
void require_valid_text(std::string_view text);

size_t count_characters(std::string_view text);
void append_code_point(uint32_t code_point, std::string& out);

}  // namespace winnow
