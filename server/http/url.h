#pragma once

#include <string>
#include <string_view>

#include "server/http/message_parser.h"

namespace winnow::http {

/// The path and the query of a request, decoded.
struct Target {
  std::string path;
  Fields parameters;

  /// Throws for a bad escape, and for text that is not UTF-8.
  static Target parse(std::string_view target);
};

/// Escapes all but letters, digits and "-._~".
std::string percent_encode(std::string_view text);

/// The two halves of "host:port" or "[::1]:port". The port is empty if there is none.
struct Authority {
  std::string_view host;
  std::string_view port;

  static Authority split(std::string_view text);
};

}  // namespace winnow::http
