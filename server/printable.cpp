#include "server/printable.h"

#include <fmt/core.h>

#include "core/text.h"

namespace winnow {
namespace {

/// U+0000 to U+001F, and U+007F to U+009F.
bool is_control(std::string_view character) {
  return character < " " || (character >= "\x7F" && character <= "\xC2\x9F");
}

std::string escape(char byte) {
  switch (byte) {
    case '\n':
      return "\\n";
    case '\r':
      return "\\r";
    case '\t':
      return "\\t";
    default:
      return fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t length = valid_character_length(text);
    if (length == 0 || is_control(text.substr(0, length))) {
      shown += escape(text.front());
      text.remove_prefix(1);
    } else {
      shown += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return shown;
}

}  // namespace winnow
