#pragma once

#include <string>
#include <string_view>

#include "server/access/scram.h"
#include "server/network/peer.h"

namespace winnow::postgres {

/// SCRAM in the messages of PostgreSQL's protocol.
class Authentication {
 public:
  enum class Outcome : uint8_t { kUndecided, kAccepted, kRefused };

  /// Asks the client to begin.
  Authentication(PasswordVerifier verifier, const Peer& peer, std::string& out);

  /// Takes the body of a message of the type kPassword, and answers it unless it is refused.
  Outcome advance(std::string_view body, std::string& out);

 private:
  ScramExchange exchange_;
};

}  // namespace winnow::postgres
