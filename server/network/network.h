#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "executor/worker_pool.h"
#include "server/network/conversation.h"

namespace winnow {

/// Carries bytes between TCP sockets and conversations. It has one thread, which only accepts,
/// reads and waits; the conversations run on the pool. For use by the thread that made it.
class Network {
 public:
  using ConversationFactory = std::function<std::unique_ptr<Conversation>()>;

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
