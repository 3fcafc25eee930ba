#pragma once

#include <string>
#include <string_view>

namespace winnow {

/// `text` as one line that a terminal or a log shows and does not act on. Control characters and
/// bytes that are not UTF-8 become escapes such as \n and \x1b.
std::string printable(std::string_view text);

}  // namespace winnow
