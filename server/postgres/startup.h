#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "server/postgres/message.h"

namespace winnow::postgres {

// The first packet has no type byte, and begins with one of these.
inline constexpr uint32_t kProtocolVersion = 3 << 16;
inline constexpr uint32_t kCancelRequestCode = 1234 << 16 | 5678;
inline constexpr uint32_t kSslRequestCode = 1234 << 16 | 5679;
inline constexpr uint32_t kGssRequestCode = 1234 << 16 | 5680;

/// What a client asks for in its StartupMessage.
struct Startup {
  std::string user;
  /// Names and values, in the order in which to apply them.
  std::vector<std::pair<std::string, std::string>> settings;
  /// Extensions of the protocol, none of which Winnow has.
  std::vector<std::string> protocol_options;

  /// Reads what follows the version. Throws unless there is a user, and the database is Winnow's.
  static Startup parse(MessageReader& reader);
};

}  // namespace winnow::postgres
