#include "server/cli/progress_bar.h"

#include <algorithm>
#include <cstdio>
#include <string>

#include <fmt/core.h>
#include <unistd.h>

namespace winnow {
namespace {

constexpr std::chrono::milliseconds kRedrawInterval{100};
constexpr uint64_t kBarWidth = 30;
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar(std::optional<uint64_t> total_bytes)
    : is_shown_(::isatty(STDERR_FILENO) != 0), total_bytes_(total_bytes) {}

ProgressBar::~ProgressBar() {
  if (is_shown_) {
    std::fputs(kEraseLine, stderr);
  }
}

void ProgressBar::advance(uint64_t bytes) {
  sent_bytes_ += bytes;
  const Clock::time_point now = Clock::now();
  if (!is_shown_ || (now < next_draw_ && sent_bytes_ != total_bytes_)) {
    return;
  }
  next_draw_ = now + kRedrawInterval;

  std::string bar;
  if (total_bytes_) {
    // A file may have grown since it was measured.
    const uint64_t percent =
        100 * sent_bytes_ / std::max({*total_bytes_, sent_bytes_, uint64_t{1}});
    bar = fmt::format("[{:<{}}] {:3}%  ", std::string(kBarWidth * percent / 100, '#'), kBarWidth,
                      percent);
  }
  const double megabytes = static_cast<double>(sent_bytes_) / (1 << 20);
  const std::chrono::duration<double> elapsed =
      std::max<Clock::duration>(now - start_, kRedrawInterval);
  fmt::print(stderr, "{}{}{:.1f} MB  {:.0f} MB/s", kEraseLine, bar, megabytes,
             megabytes / elapsed.count());
}

}  // namespace winnow
