#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "server/network/conversation.h"
#include "server/network/peer.h"

namespace winnow::fuzz {

/// Drives a conversation as its connection would.
class Dialogue {
 public:
  /// Takes the output of one step, which is not empty.
  using Listener = std::function<void(std::string_view)>;

  /// The first two outlive it.
  Dialogue(Conversation& conversation, Peer& peer, Listener listener)
      : conversation_(conversation), peer_(peer), listener_(std::move(listener)) {}

  /// Returns when the conversation wants more, or has closed. An endless answer closes it.
  void send(std::string_view bytes);
  /// As when the client has kept the server waiting.
  void time_out();

 private:
  void pass_on(std::string_view output);

  Conversation& conversation_;
  Peer& peer_;
  Listener listener_;
  std::string unread_;
  size_t output_bytes_ = 0;
  bool is_closed_ = false;
};

}  // namespace winnow::fuzz
