#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "core/error.h"

namespace winnow {

/// How other threads end a session's statement early. Thread-safe.
class Interruption {
 public:
  /// Ends the statement that is running, if there is one, with 57014.
  void cancel() { cancellations_.fetch_add(1, std::memory_order_relaxed); }

  /// Ends that statement and all later ones with 57P01.
  void shut_down() { ending_.store(Ending::kShutDown, std::memory_order_relaxed); }
  /// The same with 08006, since nobody is left to take the answer.
  void abandon() { ending_.store(Ending::kAbandoned, std::memory_order_relaxed); }

  bool is_shut_down() const { return ending_.load(std::memory_order_relaxed) == Ending::kShutDown; }

 private:
  friend class StatementWatch;

  enum class Ending : uint8_t { kNone, kShutDown, kAbandoned };

  std::atomic<uint64_t> cancellations_ = 0;
  std::atomic<Ending> ending_ = Ending::kNone;
};

/// 57P01.
Error terminated_by_administrator();

/// Asked between batches whether one statement may go on. Any thread may ask.
class StatementWatch {
 public:
  /// The time-out runs from now; 0 is none.
  StatementWatch(const Interruption& interruption, std::chrono::milliseconds timeout);

  /// For a client that comes back for more rows: the time-out starts again, and a cancel that came
  /// meanwhile was not meant for this. Not while another thread may ask.
  void restart(std::chrono::milliseconds timeout);

  /// Throws if the statement must end.
  void check() const;

  /// Since the watch was made.
  double elapsed_ms() const;

 private:
  using Clock = std::chrono::steady_clock;

  const Interruption* interruption_;
  uint64_t earlier_cancellations_;
  std::chrono::milliseconds timeout_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point restart_ = start_;
};

}  // namespace winnow
