#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace winnow {

/// How other threads end a session's statement early. Thread-safe.
class Interruption {
 public:
  /// Ends the statement that is running, if there is one, with 57014.
  void cancel() { cancellations_.fetch_add(1, std::memory_order_relaxed); }
  /// Ends that statement and all later ones with 57P01.
  void shut_down() { shutting_down_.store(true, std::memory_order_relaxed); }

 private:
  friend class StatementWatch;

  std::atomic<uint64_t> cancellations_ = 0;
  std::atomic<bool> shutting_down_ = false;
};

/// Asked between batches whether one statement may go on. Thread-safe.
class StatementWatch {
 public:
  /// The time-out runs from now; 0 is none.
  StatementWatch(const Interruption& interruption, std::chrono::milliseconds timeout);

  /// Throws if the statement must end.
  void check() const;
  double elapsed_ms() const;

 private:
  const Interruption* interruption_;
  uint64_t earlier_cancellations_;
  std::chrono::milliseconds timeout_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace winnow
