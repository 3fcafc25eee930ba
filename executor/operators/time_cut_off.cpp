#include "executor/operators/time_cut_off.h"

#include <algorithm>
#include <vector>

namespace winnow {
namespace {

/// Few, since their memory is not charged to the statement.
constexpr uint64_t kMostRanksKept = 10'000;

}  // namespace

// Another thread may know a better cut-off and lose it here, but any is safe.
void TimeCutOff::lower_to(int64_t rank) {
  last_wanted_rank_ = std::min(rank, last_wanted_rank());
}

// Rows without a time may come first, but to leave them out only makes the cut-off later.
void TimeCutOff::note(const Vector& times, bool descending, uint64_t count) {
  if (count == 0 || count > kMostRanksKept) {
    return;
  }
  const VectorReader<int64_t> reader = times.reader<int64_t>();
  const int64_t known = last_wanted_rank();
  std::vector<int64_t> better;
  for (size_t row = 0; row < times.size(); ++row) {
    if (!reader.is_null(row) && rank_of(reader[row], descending) < known) {
      better.push_back(rank_of(reader[row], descending));
    }
  }
  if (better.size() > count) {
    std::ranges::nth_element(better, better.begin() + static_cast<ptrdiff_t>(count));
    better.resize(count);
  }

  const std::lock_guard lock(mutex_);
  for (const int64_t rank : better) {
    best_ranks_.push(rank);
    if (best_ranks_.size() > count) {
      best_ranks_.pop();
    }
  }
  if (best_ranks_.size() == count) {
    lower_to(best_ranks_.top());
  }
}

}  // namespace winnow
