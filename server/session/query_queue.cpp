#include "server/session/query_queue.h"

#include <algorithm>
#include <thread>

namespace winnow {
namespace {

/// How soon a statement in the queue notices a cancel or its time-out.
constexpr std::chrono::milliseconds kBetweenLooks{50};
/// More time than this between two batches was mostly spent waiting for a core or the disk. If that
/// counted, a crowd of look-ups would make each other long.
constexpr std::chrono::milliseconds kLongestStep{3};
constexpr std::chrono::microseconds kShortestStep{50};

/// A statement that runs for less is taken for a look-up.
constexpr std::chrono::milliseconds kLookUpTime{5};
/// For this long after one, the threads of longer statements offer their cores this often.
constexpr std::chrono::milliseconds kCourtesyTime{100};
constexpr std::chrono::microseconds kBetweenOffers{300};

}  // namespace

QueryQueue::Load QueryQueue::load() const {
  const std::lock_guard lock(mutex_);
  return {running_, waiters_.size()};
}

void QueryQueue::enter(const LimitSettings& limits, const StatementWatch& watch, bool may_refuse) {
  std::unique_lock lock(mutex_);
  hand_out_places(limits);
  if (running_ < limits.max_running_queries) {
    ++running_;
    return;
  }
  if (may_refuse && waiters_.size() >= limits.max_queued_queries) {
    throw Error(sqlstate::kConfigurationLimitExceeded,
                "too many long statements: max_running_queries is {}, and max_queued_queries is {}",
                limits.max_running_queries, limits.max_queued_queries)
        .with_hint("Try again shortly. system.queries shows what runs.")
        .exceeding("max_queued_queries");
  }

  Waiter waiter;
  const auto position = waiters_.insert(waiters_.end(), &waiter);
  while (!waiter.wake.wait_for(lock, kBetweenLooks, [&] { return waiter.has_place; })) {
    try {
      watch.check();
    } catch (...) {
      waiters_.erase(position);
      throw;
    }
  }
}

void QueryQueue::leave(const LimitSettings& limits) {
  const std::lock_guard lock(mutex_);
  --running_;
  hand_out_places(limits);
}

void QueryQueue::hand_out_places(const LimitSettings& limits) {
  for (; !waiters_.empty() && running_ < limits.max_running_queries; waiters_.pop_front()) {
    ++running_;
    waiters_.front()->has_place = true;
    waiters_.front()->wake.notify_one();
  }
}

// A thread that wakes on a busy core may wait a whole tick of the scheduler, which is tens of
// look-ups. Yielding at all times would starve scans beside any program that does not.
void QueryQueue::give_way(Clock::time_point now) const {
  thread_local Clock::time_point last_offer;
  if (now - last_offer >= kBetweenOffers &&
      now - last_look_up_.load(std::memory_order_relaxed) < kCourtesyTime) {
    std::this_thread::yield();
    last_offer = Clock::now();
  }
}

QueryQueue::Ticket::Run::Run(Ticket& ticket) : ticket_(ticket) {
  ticket.last_look_.store(Clock::now(), std::memory_order_relaxed);
  ticket.is_running_.store(true, std::memory_order_relaxed);
}

QueryQueue::Ticket::Run::~Run() {
  ticket_.is_running_.store(false, std::memory_order_relaxed);
  if (ticket_.has_place_.exchange(false)) {
    ticket_.queue_.leave(ticket_.limits_);
  }
}

QueryQueue::Ticket::~Ticket() {
  if (time_run() < kLookUpTime) {
    queue_.last_look_up_.store(Clock::now(), std::memory_order_relaxed);
  }
}

void QueryQueue::Ticket::keep_pace() {
  if (!is_running_.load(std::memory_order_relaxed)) {
    return;
  }
  const Clock::time_point now = Clock::now();
  const bool has_place = has_place_.load(std::memory_order_relaxed);
  // Threads that only read the time do not fight over its cache line.
  if (!has_place && now - last_look_.load(std::memory_order_relaxed) >= kShortestStep) {
    const Clock::duration step = now - last_look_.exchange(now, std::memory_order_relaxed);
    ticks_run_.fetch_add(std::clamp<Clock::duration>(step, {}, kLongestStep).count(),
                         std::memory_order_relaxed);
  }
  if (time_run() >= kLookUpTime) {
    queue_.give_way(now);
  }
  if (!has_place && time_run() >= limits_.queue_queries_after) {
    take_place();
  }
}

void QueryQueue::Ticket::take_place() {
  const WorkerPool::Rest rest(pool_);
  const std::lock_guard lock(mutex_);
  if (has_place_) {
    return;
  }
  is_queued_.store(true, std::memory_order_relaxed);
  try {
    // One that has had a place may have sent rows, and is not turned away half done.
    queue_.enter(limits_, watch_, /*may_refuse=*/!has_had_place_);
  } catch (...) {
    is_queued_.store(false, std::memory_order_relaxed);
    throw;
  }
  is_queued_.store(false, std::memory_order_relaxed);
  has_had_place_ = true;
  has_place_ = true;
}

}  // namespace winnow
