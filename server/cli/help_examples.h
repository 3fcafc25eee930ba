#pragma once

#include <string_view>

namespace winnow {

/// What ends a command's --help. The empty name is that of the program itself.
std::string_view examples_of(std::string_view command);

}  // namespace winnow
