#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>

namespace winnow {

/// An error that a server sent to a client command.
struct ServerError : std::exception {
  std::string message;  ///< With its code, and its position if it has one.
  std::string hint;

  /// The error that an answer ends with, in any format, if it does.
  static std::optional<ServerError> find_in(std::string_view answer);

  const char* what() const noexcept override { return message.c_str(); }
};

}  // namespace winnow
