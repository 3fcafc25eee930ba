#include "tests/fuzz/watchdog.h"

namespace winnow::fuzz {

Watchdog::Watchdog(Patience patience) : patience_(patience), thread_([this] { run(); }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  stop_requested_.notify_one();
  thread_.join();
}

std::shared_ptr<Interruption> Watchdog::watch() {
  const std::lock_guard lock(mutex_);
  watched_ = std::make_shared<Interruption>();
  deadline_ = Clock::now() + patience_;
  return watched_;
}

// It looks now and then, since to be woken for each input would cost more than most inputs do.
void Watchdog::run() {
  std::unique_lock lock(mutex_);
  while (!stop_requested_.wait_for(lock, patience_ / 4, [this] { return is_stopping_; })) {
    if (Clock::now() >= deadline_) {
      watched_->abandon();
    }
  }
}

}  // namespace winnow::fuzz
