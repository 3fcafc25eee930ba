#include "server/http/url.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace winnow::http {
namespace {

/// Takes what comes before the first `separator`, or everything, and drops the separator.
std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string percent_decode(std::string_view text, char meaning_of_plus) {
  std::string decoded;
  for (size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '%') {
      decoded += text[index] == '+' ? meaning_of_plus : text[index];
      continue;
    }
    const std::string_view digits = text.substr(index + 1, 2);
    if (digits.size() < 2 || hex_digit_value(digits[0]) < 0 || hex_digit_value(digits[1]) < 0) {
      throw Error(sqlstate::kProtocolViolation, "invalid escape {} in the URL",
                  quote_for_message(text.substr(index, 3)));
    }
    decoded += static_cast<char>(hex_digit_value(digits[0]) * 16 + hex_digit_value(digits[1]));
    index += 2;
  }
  require_valid_text(decoded);
  return decoded;
}

}  // namespace

Target Target::parse(std::string_view target) {
  Target parsed{percent_decode(take_until('?', target), '+'), {}};
  while (!target.empty()) {
    if (std::string_view parameter = take_until('&', target); !parameter.empty()) {
      const std::string_view name = take_until('=', parameter);
      parsed.parameters.emplace_back(percent_decode(name, ' '), percent_decode(parameter, ' '));
    }
  }
  return parsed;
}

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (is_letter(c) || is_digit(c) || std::string_view("-._~").find(c) != std::string_view::npos) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

Authority Authority::split(std::string_view text) {
  const size_t colon = text.find_last_not_of("0123456789");
  Authority authority{text, {}};
  if (colon != std::string_view::npos && text[colon] == ':') {
    authority = {text.substr(0, colon), text.substr(colon + 1)};
  }
  if (authority.host.starts_with('[') && authority.host.ends_with(']')) {
    authority.host = authority.host.substr(1, authority.host.size() - 2);
  }
  return authority;
}

}  // namespace winnow::http
