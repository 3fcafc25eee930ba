#include "storage/cluster/repeater.h"

#include <condition_variable>
#include <mutex>

#include <spdlog/spdlog.h>

#include "core/error.h"

namespace winnow {

Repeater::Repeater(std::string job, std::chrono::milliseconds pause, std::function<void()> work)
    : job_(std::move(job)),
      pause_(pause),
      work_(std::move(work)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Repeater::run(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  std::string last_failure;
  while (!stopped.wait_for(lock, stop, pause_, [&] { return stop.stop_requested(); })) {
    try {
      work_();
      if (!last_failure.empty()) {
        spdlog::info("can {} again", job_);
      }
      last_failure.clear();
    } catch (...) {
      if (const std::string failure = current_error().message(); failure != last_failure) {
        spdlog::warn("could not {}: {}", job_, failure);
        last_failure = failure;
      }
    }
  }
}

}  // namespace winnow
