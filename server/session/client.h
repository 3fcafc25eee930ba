#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "executor/interruption.h"
#include "server/access/login.h"

namespace winnow {

enum class Protocol : uint8_t { kPostgres, kHttp };

constexpr std::string_view name_of(Protocol protocol) {
  return protocol == Protocol::kPostgres ? "postgres" : "http";
}

/// Whom a session serves.
struct Client {
  Login login = {};
  Protocol protocol = Protocol::kPostgres;
  std::string address = {};  ///< Empty for one in this process.
  /// Shared with the connection, which ends the statement of a client that has gone.
  std::shared_ptr<Interruption> interruption = std::make_shared<Interruption>();
};

}  // namespace winnow
