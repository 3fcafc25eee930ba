#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "executor/worker_pool.h"
#include "server/network/conversation.h"
#include "server/network/peer.h"

namespace winnow {

/// Runs one conversation on the pool.
///
/// A connection is always either with a task or with the network's thread. The task reads and
/// writes the socket itself, and waits a moment for the next request, so a client that is busy
/// causes no hand-off between threads. Where it would have to wait longer it leaves that to the
/// network's thread, and ends: a client that is idle or slow holds no thread.
class Connection {
 public:
  enum class Need : uint8_t { kInput, kRoom };

  /// How a task hands the connection back. No call waits.
  class Link {
   public:
    /// Calls resume once the socket has that, or never will, or there is news.
    virtual void await(Need need) = 0;
    /// The last call, after which the connection may be destroyed. With `lingers`, the client may
    /// still be sending, and must get the answer all the same.
    virtual void release(bool lingers) = 0;

   protected:
    ~Link() = default;
  };

  using Clock = std::chrono::steady_clock;

  /// The socket stays open until release. `peer` outlives the connection.
  Connection(Link& link, int socket, const Peer& peer, std::unique_ptr<Conversation> conversation,
             std::chrono::milliseconds send_timeout, WorkerPool& pool);

  // All of these are for the network's thread.

  /// Starts a task. A new connection awaits input.
  void resume();
  /// Ends the conversation once nothing is under way in it.
  void drain();
  /// Ends it when its current call returns, and waits for no slow reader.
  void cut(const Error& reason);
  /// Whether one of those two has been called since a task last looked.
  bool has_news() const;

  /// For input that has ended, though not all of it has been read.
  void note_hang_up(Clock::time_point now);
  /// To be called several times a second. Ends the statement of a client that has gone, and returns
  /// the reason if the connection should be cut.
  std::optional<Error> supervise(Clock::time_point now);

 private:
  struct Events {
    bool draining = false;
    std::optional<Error> cut = std::nullopt;
  };

  struct Deadline {
    Clock::time_point time;
    TimeLimit limit;
  };

  // The task. A step that returns false has passed the connection on, and must not touch it again.
  void run();
  bool send_output();
  bool gather_input();
  void converse();
  /// Returns whether any input has come, or its end.
  bool try_receive();
  int try_send();
  void dismiss(const Error& reason);
  void finish(bool lingers);
  Events take_news();
  /// The time from one to the other counts against `limit`.
  void begin_wait(const TimeLimit& limit);
  void end_wait();

  Link& link_;
  const int socket_;
  Interruption& interruption_;
  const TimeLimit send_limit_;
  WorkerPool& pool_;

  std::optional<Clock::time_point> hung_up_at_;  ///< Only for the network's thread.

  mutable std::mutex mutex_;  ///< Guards the next three.
  Events events_;
  bool has_news_ = false;
  std::optional<Deadline> deadline_;  ///< While it waits for the client.

  // Only for the task.
  std::unique_ptr<Conversation> conversation_;
  Conversation::Next next_ = Conversation::Next::kAwaitRequest;
  bool has_input_ended_ = false;
  bool is_draining_ = false;  ///< It was so before the socket was last read.
  std::string input_;
  size_t consumed_bytes_ = 0;
  std::string output_;
  size_t sent_bytes_ = 0;
  // What the next deadline counts from.
  std::optional<Clock::time_point> waiting_since_;
  std::string_view waiting_under_;
  size_t bytes_while_waiting_ = 0;
};

}  // namespace winnow
