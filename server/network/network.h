#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "executor/worker_pool.h"
#include "server/network/conversation.h"
#include "server/network/peer.h"

namespace winnow {

/// Carries bytes between TCP sockets and conversations. It has one thread, which only accepts,
/// reads and waits; the conversations run on the pool. For use by the thread that made it.
class Network {
 public:
  /// What becomes of a new connection. Without a conversation it is closed at once.
  struct Welcome {
    std::unique_ptr<Conversation> conversation;
    std::chrono::milliseconds send_timeout{0};
  };
  /// Called on the network's thread, with the number of sockets that the port has open already.
  using ConversationFactory = std::function<Welcome(Peer& peer, size_t open_count)>;

  /// `pool` outlives the network.
  explicit Network(WorkerPool& pool);
  /// Cuts every connection, and waits for the conversations that are in the middle of a call.
  ~Network();

  /// Binds a port, any free one for 0, and returns "address:port". Call it before start.
  std::string listen(const std::string& address, uint16_t port, ConversationFactory factory);
  void start();

  /// Stops accepting, and closes each connection once nothing is under way on it. Returns whether
  /// all had closed within `timeout`.
  bool drain(std::chrono::milliseconds timeout);

 private:
  class Loop;

  std::unique_ptr<Loop> loop_;
};

}  // namespace winnow
