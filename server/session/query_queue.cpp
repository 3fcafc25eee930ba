#include "server/session/query_queue.h"

#include <utility>

namespace winnow {
namespace {

/// How soon a statement in the queue notices a cancel or its time-out.
constexpr std::chrono::milliseconds kBetweenLooks{50};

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

QueryQueue::Ticket::Run::Run(Ticket& ticket) : ticket_(ticket) {
  ticket.needs_place_from_.store(start_ + ticket.limits_.queue_queries_after - ticket.time_run_,
                                 std::memory_order_relaxed);
}

QueryQueue::Ticket::Run::~Run() {
  ticket_.needs_place_from_.store(Clock::time_point::max(), std::memory_order_relaxed);
  ticket_.time_run_ += Clock::now() - start_;
  if (std::exchange(ticket_.has_place_, false)) {
    ticket_.queue_.leave(ticket_.limits_);
  }
}

void QueryQueue::Ticket::keep_place() {
  if (Clock::now() < needs_place_from_.load(std::memory_order_relaxed)) {
    return;
  }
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
  has_place_ = has_had_place_ = true;
  needs_place_from_.store(Clock::time_point::max(), std::memory_order_relaxed);
}

}  // namespace winnow
