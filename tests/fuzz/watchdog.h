#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "executor/interruption.h"
#include "tests/fuzz/target.h"

namespace winnow::fuzz {

/// Ends statements as the network's thread would for a client that has gone. An input can lift
/// statement_timeout, but not this, so one that goes on regardless is a hang.
class Watchdog {
 public:
  explicit Watchdog(Patience patience);
  ~Watchdog();

  /// A new interruption, which is abandoned when patience runs out. It replaces the last.
  std::shared_ptr<Interruption> watch();

 private:
  using Clock = std::chrono::steady_clock;

  void run();

  const Patience patience_;
  std::mutex mutex_;  ///< Guards the next three.
  std::shared_ptr<Interruption> watched_ = std::make_shared<Interruption>();
  Clock::time_point deadline_;
  bool is_stopping_ = false;
  std::condition_variable stop_requested_;
  std::thread thread_;
};

}  // namespace winnow::fuzz
