#pragma once

#include <memory>
#include <string>

#include "executor/interruption.h"

namespace winnow {

/// The other end of a connection. It outlives the conversation, and only that may change it.
struct Peer {
  std::string address = "127.0.0.1";
  /// The network's thread ends the running statement with it once the peer has gone, and closes
  /// the connection once it has been shut down.
  std::shared_ptr<Interruption> interruption = std::make_shared<Interruption>();

  bool can_encrypt = false;  ///< The server has a certificate.
  bool is_encrypted = false;
  /// Once encrypted: what SCRAM binds the channel with. Empty for some kinds of certificate.
  std::string certificate_hash = {};
};

}  // namespace winnow
