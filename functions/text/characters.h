#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/text.h"

/// Steps through valid UTF-8.
namespace winnow {

/// The offset `count` characters after `offset`, or the end of the text if that comes first.
inline size_t skip_characters(std::string_view text, size_t offset, int64_t count = 1) {
  for (; count > 0 && offset < text.size(); --count) {
    do {
      ++offset;
    } while (offset < text.size() && is_continuation_byte(text[offset]));
  }
  return offset;
}

/// The offset at which the character before `offset` starts. There must be one.
inline size_t previous_character(std::string_view text, size_t offset) {
  do {
    --offset;
  } while (is_continuation_byte(text[offset]));
  return offset;
}

/// Removes the first character of `text`, and returns its bytes: none if the text is empty.
inline std::string_view take_character(std::string_view& text) {
  const std::string_view character = text.substr(0, skip_characters(text, 0));
  text.remove_prefix(character.size());
  return character;
}

/// Of the bytes of one character.
inline uint32_t code_point_of(std::string_view character) {
  const size_t lead_mask = character.size() == 1 ? 0x7F : 0x7F >> character.size();
  auto code_point = static_cast<uint32_t>(character.front() & lead_mask);
  for (const char byte : character.substr(1)) {
    code_point = code_point << 6 | (byte & 0x3F);
  }
  return code_point;
}

/// What SQL calls the position of the character at `offset`.
inline int64_t position_of(std::string_view text, size_t offset) {
  return static_cast<int64_t>(count_characters(text.substr(0, offset))) + 1;
}

}  // namespace winnow
