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
/// The network's thread keeps reading, and puts what arrives in an inbox. If no task is busy with
/// the conversation it submits one, which runs until the inbox is empty and writes its answers to
/// the socket itself. So a request costs one hand-off between threads, and the next piece of an
/// upload arrives while the last is being ingested. A task whose client is slow to read ends, and
/// another is submitted when the socket has room.
class Connection {
 public:
  /// What a task asks of the network's thread. No call waits.
  class Link {
   public:
    /// The inbox, which was full, has room again.
    virtual void resume_reading() = 0;
    /// Calls resume_sending once the socket can take more, or never will.
    virtual void await_room() = 0;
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

  /// Returns false if the inbox is now full: read no more until resume_reading.
  bool receive(std::string_view bytes);
  void end_input();
  void resume_sending();
  /// Ends the conversation once nothing is under way in it.
  void drain();
  /// Ends it when its current call returns, and waits for no slow reader.
  void cut(const Error& reason);

  /// For input that has ended, though not all of it has been read.
  void note_hang_up(Clock::time_point now);
  /// To be called several times a second. Ends the statement of a client that has gone, and returns
  /// the reason if the connection should be cut.
  std::optional<Error> supervise(Clock::time_point now);

 private:
  struct Events {
    bool input_ended = false;
    bool draining = false;
    std::optional<Error> cut = std::nullopt;
  };

  struct Deadline {
    Clock::time_point time;
    TimeLimit limit;
  };

  void wake(std::unique_lock<std::mutex> lock);
  void submit();

  // The task. A step that returns false has passed the connection on, and must not touch it again.
  void run();
  bool send_output();
  bool gather_input();
  void converse();
  int try_send();
  void dismiss(const Error& reason);
  void finish(bool lingers);
  /// The caller holds mutex_.
  void set_deadline(const TimeLimit& limit);

  Link& link_;
  const int socket_;
  Interruption& interruption_;
  const TimeLimit send_limit_;
  WorkerPool& pool_;

  std::optional<Clock::time_point> hung_up_at_;  ///< Only for the network's thread.

  std::mutex mutex_;  ///< Guards the next five.
  std::string inbox_;
  Events events_;
  std::optional<Deadline> deadline_;  ///< While it waits for the client.
  bool has_news_ = false;
  bool is_busy_ = false;  ///< A task is queued, running or awaiting room, or the last has ended.

  // Only for the task.
  std::unique_ptr<Conversation> conversation_;
  Conversation::Next next_ = Conversation::Next::kAwaitRequest;
  Events seen_;  ///< As they were when the inbox was last emptied.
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
