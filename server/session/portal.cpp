#include "server/session/portal.h"

#include <fmt/core.h>

namespace winnow {

std::string Completion::tag() const {
  return rows ? fmt::format("{} {}{}", command, command == "INSERT" ? "0 " : "", *rows) : command;
}

}  // namespace winnow
