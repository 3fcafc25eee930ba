#include "storage/table_turns.h"

#include <algorithm>
#include <vector>

namespace winnow {
namespace {

using Clock = std::chrono::steady_clock;

/// Far more than a client needs to follow a statement with its Sync.
constexpr std::chrono::seconds kLongestIdle{1};
constexpr std::chrono::milliseconds kBetweenChecks{20};

}  // namespace

bool TableTurns::Ticket::forfeit_if_idle() {
  is_forfeit = is_forfeit || (idle_since && Clock::now() - *idle_since >= kLongestIdle);
  return is_forfeit;
}

// Claims are released after the lock, here and below.
void TableTurns::pass_on_idle() {
  std::vector<Claim> released;
  const std::lock_guard lock(mutex_);
  for (Ticket& ticket : tickets_) {
    if (ticket.forfeit_if_idle()) {
      released.push_back(std::move(ticket.among_servers));
    }
  }
}

TableTurns::Turn::Turn(TableTurns& turns, TableId table,
                       const std::function<void()>& check_interruption)
    : turns_(turns) {
  std::unique_lock lock(turns.mutex_);
  ticket_ = turns.tickets_.insert(turns.tickets_.end(), {table});
  lock.unlock();
  try {
    wait(check_interruption);
  } catch (...) {
    leave();
    throw;
  }
}

void TableTurns::Turn::wait(const std::function<void()>& check_interruption) {
  std::unique_lock lock(turns_.mutex_);
  while (!turns_.changed_.wait_for(lock, kBetweenChecks, [this] { return is_first(); })) {
    lock.unlock();
    check_interruption();
    lock.lock();
  }
  if (turns_.await_servers_) {
    lock.unlock();
    Claim claim = turns_.await_servers_(table(), check_interruption);
    lock.lock();
    ticket_->among_servers = std::move(claim);
  }
}

void TableTurns::Turn::leave() {
  std::unique_lock lock(turns_.mutex_);
  Claim claim = std::move(ticket_->among_servers);
  lock.unlock();
  claim.reset();
  lock.lock();
  turns_.tickets_.erase(ticket_);
  turns_.changed_.notify_all();
}

// The caller holds the mutex.
bool TableTurns::Turn::is_first() const {
  return std::all_of(turns_.tickets_.begin(), ticket_, [this](Ticket& earlier) {
    return earlier.table != ticket_->table || earlier.forfeit_if_idle();
  });
}

void TableTurns::Turn::idle() {
  const std::lock_guard lock(turns_.mutex_);
  ticket_->idle_since = Clock::now();
}

bool TableTurns::Turn::resume() {
  const std::lock_guard lock(turns_.mutex_);
  if (!ticket_->is_forfeit) {
    ticket_->idle_since.reset();
  }
  return !ticket_->is_forfeit;
}

}  // namespace winnow
