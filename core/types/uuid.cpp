#include "core/types/uuid.h"

#include "core/error.h"
#include "core/text.h"

namespace winnow {

std::optional<Uuid> Uuid::parse(std::string_view text) {
  if (text.starts_with('{') && text.ends_with('}')) {
    text = text.substr(1, text.size() - 2);
  }

  Uuid uuid{};
  size_t next = 0;
  for (size_t octet = 0; octet < kBytes; ++octet) {
    if (octet % 2 == 0 && octet > 0 && next < text.size() && text[next] == '-') {
      ++next;
    }
    if (next + 2 > text.size()) {
      return std::nullopt;
    }
    const int high = hex_digit_value(text[next]);
    const int low = hex_digit_value(text[next + 1]);
    if ((high | low) < 0) {
      return std::nullopt;
    }
    uuid.octets[octet] = static_cast<char>(high << 4 | low);
    next += 2;
  }
  return next == text.size() ? std::optional(uuid) : std::nullopt;
}

void Uuid::format(std::string_view bytes, std::string& out) {
  WINNOW_CHECK(bytes.size() == kBytes);
  for (size_t octet = 0; octet < kBytes; ++octet) {
    if (octet == 4 || octet == 6 || octet == 8 || octet == 10) {
      out += '-';
    }
    const auto value = static_cast<unsigned char>(bytes[octet]);
    out += kHexDigits[value >> 4];
    out += kHexDigits[value & 0xF];
  }
}

}  // namespace winnow
