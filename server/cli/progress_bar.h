#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace winnow {

/// Shows on standard error, if that is a terminal, how much has been sent. It leaves nothing
/// behind.
class ProgressBar {
 public:
  /// Without a total there is no bar, only the amount and the rate.
  explicit ProgressBar(std::optional<uint64_t> total_bytes);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void advance(uint64_t bytes);

 private:
  using Clock = std::chrono::steady_clock;

  bool is_shown_;
  std::optional<uint64_t> total_bytes_;
  uint64_t sent_bytes_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_;
};

}  // namespace winnow
