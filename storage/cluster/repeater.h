#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <thread>

namespace winnow {

/// A thread that does one job again and again, with a pause before each time.
class Repeater {
 public:
  /// A failure is logged as "could not `job`", unless it is the same as the one before.
  Repeater(std::string job, std::chrono::milliseconds pause, std::function<void()> work);

 private:
  void run(const std::stop_token& stop);

  const std::string job_;
  const std::chrono::milliseconds pause_;
  const std::function<void()> work_;
  std::jthread thread_;
};

}  // namespace winnow
