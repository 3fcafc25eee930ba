#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "bench/generator/log_row.h"
#include "bench/generator/requests.h"
#include "bench/seeded_random.h"

namespace winnow::bench {

/// The first shape: short messages, evenly used keys, and rows that are nearly in order. The rows
/// depend only on the seed and the number of users, so a short run is a prefix of a longer one.
class AccessLogs {
 public:
  /// `user_id` is uniform from 1 to `user_count`, which must be positive.
  AccessLogs(std::uint64_t seed, std::uint64_t user_count)
      : random_(seed), user_count_(user_count) {}

  /// Valid until the next call.
  const LogRow& next();

 private:
  static constexpr std::size_t kTracesPerRun = 8;
  static constexpr std::size_t kAddressesPerRun = 400;

  /// Replaces the pool of traces or addresses whose run of rows has ended.
  void renew_pools();
  void draw_message();

  SeededRandom random_;
  std::uint64_t user_count_;
  Requests requests_;
  std::array<Id128, kTracesPerRun> traces_{};
  std::array<std::uint32_t, kAddressesPerRun> addresses_{};
  std::uint64_t row_number_ = 0;
  LogRow row_;
};

}  // namespace winnow::bench
