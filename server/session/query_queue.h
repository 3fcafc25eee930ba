#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>

#include "config/settings.h"
#include "executor/interruption.h"
#include "executor/worker_pool.h"

namespace winnow {

/// Bounds how many long statements run at a time. Thread-safe.
///
/// Nothing is estimated: every statement starts at once, and needs a place only when it has run for
/// queue_queries_after. So a look-up never waits behind scans. A place is held only while a plan
/// runs, never while its statement waits for a client, a table's turn or a commit, so whoever is in
/// the queue waits only for those who are getting on.
class QueryQueue {
 public:
  class Ticket;

  struct Load {
    size_t running = 0;
    size_t queued = 0;
  };
  Load load() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Waiter {
    std::condition_variable wake;
    bool has_place = false;
  };

  /// Returns with a place. Throws if `watch` does, or with `may_refuse` if the queue is full.
  void enter(const LimitSettings& limits, const StatementWatch& watch, bool may_refuse);
  void leave(const LimitSettings& limits);
  /// The caller holds mutex_.
  void hand_out_places(const LimitSettings& limits);

  void give_way(Clock::time_point now) const;

  std::atomic<Clock::time_point> last_look_up_;

  mutable std::mutex mutex_;  ///< Guards the rest, and the waiters.
  size_t running_ = 0;
  std::list<Waiter*> waiters_;
};

/// One statement's standing in the queue.
class QueryQueue::Ticket {
 public:
  /// All four outlive it.
  Ticket(QueryQueue& queue, WorkerPool& pool, const LimitSettings& limits,
         const StatementWatch& watch)
      : queue_(queue), pool_(pool), limits_(limits), watch_(watch) {}
  ~Ticket();

  /// Lasts for as long as the statement's plan is being run.
  class Run {
   public:
    explicit Run(Ticket& ticket);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

   private:
    Ticket& ticket_;
  };

  /// For any thread of the statement, between batches. Lets look-ups have the core. Waits if the
  /// statement needs a place, and throws 53400 if it can neither have one nor wait.
  void keep_pace();

  /// For any thread at all.
  bool is_queued() const { return is_queued_.load(std::memory_order_relaxed); }

 private:
  Clock::duration time_run() const {
    return Clock::duration(ticks_run_.load(std::memory_order_relaxed));
  }
  void take_place();

  QueryQueue& queue_;
  WorkerPool& pool_;
  const LimitSettings& limits_;
  const StatementWatch& watch_;

  std::atomic<bool> is_running_ = false;
  std::atomic<bool> has_place_ = false;
  std::atomic<Clock::time_point> last_look_;
  std::atomic<Clock::rep> ticks_run_ = 0;
  std::atomic<bool> is_queued_ = false;

  std::mutex mutex_;  ///< Held by the thread that waits, so that the statement's others stop too.
  bool has_had_place_ = false;
};

}  // namespace winnow
