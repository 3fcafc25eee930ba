#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <queue>

#include "core/vector/vector.h"

namespace winnow {

/// How a sort that keeps only its first rows tells a scan which it has no more use for.
/// Thread-safe.
class TimeCutOff {
 public:
  /// Smaller comes first.
  static int64_t rank_of(int64_t time, bool descending) { return descending ? ~time : time; }

  int64_t last_wanted_rank() const { return last_wanted_rank_; }

  /// The sort has all the rows that it wants, with this rank or better.
  void lower_to(int64_t rank);

  /// Notes the times of more rows, of which the sort wants `count` in all. No one thread may have
  /// that many yet, so this finds a cut-off sooner. It ignores a large count.
  void note(const Vector& times, bool descending, uint64_t count);

 private:
  std::atomic<int64_t> last_wanted_rank_ = INT64_MAX;
  std::mutex mutex_;
  std::priority_queue<int64_t> best_ranks_;  ///< Guarded by mutex_.
};

}  // namespace winnow
