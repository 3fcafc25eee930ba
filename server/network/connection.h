#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "executor/worker_pool.h"
#include "server/network/conversation.h"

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

  /// The socket stays open until release.
  Connection(Link& link, int socket, std::unique_ptr<Conversation> conversation, WorkerPool& pool)
      : link_(link), socket_(socket), pool_(pool), conversation_(std::move(conversation)) {}

  // All of these are for the network's thread.

  /// Returns false if the inbox is now full: read no more until resume_reading.
  bool receive(std::string_view bytes);
  void end_input();
  void resume_sending() { submit(); }
  /// Ends the conversation once nothing is under way in it.
  void drain();
  /// Ends it when its current call returns, and waits for no slow reader.
  void cut();

 private:
  struct Events {
    bool input_ended = false;
    bool draining = false;
    bool cut = false;
  };

  void wake(std::unique_lock<std::mutex> lock);
  void submit();

  // The task. A step that returns false has passed the connection on, and must not touch it again.
  void run();
  bool send_output();
  bool gather_input();
  void converse();
  int try_send();
  void finish(bool lingers);

  Link& link_;
  const int socket_;
  WorkerPool& pool_;

  std::mutex mutex_;  ///< Guards the next four.
  std::string inbox_;
  Events events_;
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
};

}  // namespace winnow
