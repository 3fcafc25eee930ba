#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <optional>

#include "storage/member.h"
#include "storage/schema.h"

namespace winnow {

/// Lets those who delete from a table go one at a time, in the order of asking. A statement that
/// has the turn can find its rows and commit, and nobody deletes them in between. That only spares
/// it a conflict: the commit checks all the same. Thread-safe.
class TableTurns {
  struct Ticket {
    TableId table;
    std::optional<std::chrono::steady_clock::time_point> idle_since = std::nullopt;
    bool is_forfeit = false;
    Claim among_servers = nullptr;

    /// Returns whether it is, by now.
    bool forfeit_if_idle();
  };

 public:
  /// Ends on destruction.
  class Turn {
   public:
    /// Waits for those before it, and calls `check_interruption` now and then.
    Turn(TableTurns& turns, TableId table, const std::function<void()>& check_interruption);
    ~Turn() { leave(); }

    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

    TableId table() const { return ticket_->table; }
    /// For while its holder waits for a client. If that is slow, the turn passes on.
    void idle();
    /// Returns whether it is still held.
    bool resume();

   private:
    void wait(const std::function<void()>& check_interruption);
    bool is_first() const;
    void leave();

    TableTurns& turns_;
    std::list<Ticket>::iterator ticket_;
  };

  /// Waits for the table's turn among the servers of a cluster.
  using AwaitServers = std::function<Claim(TableId, const std::function<void()>&)>;

  /// Before any turn is taken. Whoever is first here then waits for the other servers too.
  void share(AwaitServers await_servers) { await_servers_ = std::move(await_servers); }
  /// Lets those servers have the turns that have been idle for too long.
  void pass_on_idle();

 private:
  AwaitServers await_servers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Ticket> tickets_;  ///< Guarded by mutex_.
};

}  // namespace winnow
