#include "bench/generator/summary.h"

#include <algorithm>
#include <span>

namespace winnow::bench {
namespace {

/// The rows of a trace are close together, so looking this far back spares most of the memory.
constexpr std::size_t kRecentTraces = 8;

}  // namespace

void Summary::add(const LogRow& row) {
  ++rows_;
  bytes_by_status_ += row.bytes * static_cast<std::uint64_t>(row.status);
  checksum_ += static_cast<std::uint32_t>((row.user + row.bytes) * (row.request.low & 0xffffU));

  const auto recent = std::span(traces_).last(std::min(kRecentTraces, traces_.size()));
  if (std::ranges::find(recent, row.trace) == recent.end()) {
    traces_.push_back(row.trace);
  }
}

std::string Summary::finish() {
  std::ranges::sort(traces_);
  traces_.erase(std::unique(traces_.begin(), traces_.end()), traces_.end());
  return fmt::format(R"({{"rows":{},"traces":{},"bytes_by_status":{},"checksum":{}}})"
                     "\n",
                     rows_, traces_.size(), bytes_by_status_, checksum_);
}

}  // namespace winnow::bench
