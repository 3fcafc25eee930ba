#include "core/text.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"

namespace winnow {
namespace {

/// Whether all eight bytes lie in 1..127.
bool is_plain_ascii(const char* bytes) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return ((word | (word - kOnes)) & (kOnes << 7)) == 0;
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](char c) { return to_lower(c); });
  return lower;
}

std::string to_upper(std::string_view text) {
  std::string upper(text);
  std::ranges::transform(upper, upper.begin(), [](char c) { return to_upper(c); });
  return upper;
}

bool equals_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, [](char a, char b) { return to_lower(a) == to_lower(b); });
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

size_t valid_character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) {
    return lead == 0 ? 0 : 1;
  }
  if (lead < 0xC2 || lead > 0xF4) {
    return 0;
  }
  const size_t length = 2 + static_cast<size_t>(lead >= 0xE0) + static_cast<size_t>(lead >= 0xF0);
  if (text.size() < length ||
      !std::ranges::all_of(text.substr(1, length - 1), is_continuation_byte)) {
    return 0;
  }

  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool surrogate = lead == 0xED && second >= 0xA0;
  const bool past_unicode = lead == 0xF4 && second >= 0x90;
  return overlong || surrogate || past_unicode ? 0 : length;
}

size_t find_invalid_text(std::string_view text) {
  size_t offset = 0;
  while (offset < text.size()) {
    if (offset + 8 <= text.size() && is_plain_ascii(&text[offset])) {
      offset += 8;
      continue;
    }
    const size_t length = valid_character_length(text.substr(offset));
    if (length == 0) {
      return offset;
    }
    offset += length;
  }
  return std::string_view::npos;
}

void require_valid_text(std::string_view text) {
  if (const size_t offset = find_invalid_text(text); offset != std::string_view::npos) {
    throw Error(sqlstate::kCharacterNotInRepertoire,
                "invalid byte sequence for encoding \"UTF8\": 0x{:02x}",
                static_cast<unsigned char>(text[offset]));
  }
}

size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation_byte);
}

void append_code_point(uint32_t code_point, std::string& out) {
  if (code_point < 0x80) {
    out += static_cast<char>(code_point);
    return;
  }
  const int trailing =
      1 + static_cast<int>(code_point >= 0x800) + static_cast<int>(code_point >= 0x10000);
  out += static_cast<char>((0xFF80U >> trailing) | (code_point >> (6 * trailing)));
  for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
    out += static_cast<char>(0x80U | ((code_point >> shift) & 0x3FU));
  }
}

}  // namespace winnow
