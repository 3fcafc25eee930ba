#pragma once

#include <string>
#include <string_view>

namespace winnow {

/// Reads \x and pairs of hex digits, or else text in which \\ and \ooo stand for bytes.
std::string parse_bytea(std::string_view text);
/// As \x and pairs of hex digits.
void format_bytea(std::string_view bytes, std::string& out);

}  // namespace winnow
