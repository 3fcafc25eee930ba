#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "seeded_random.h"

namespace winnow::bench {

/// Writes the benchmark's `logs` table as JSON Lines. The rows depend only on the seed and the
/// number of users, so a short run is a prefix of a longer one.
class LogGenerator {
 public:
  /// `user_id` is uniform from 1 to `user_count`, which must be positive.
  LogGenerator(std::uint64_t seed, std::uint64_t user_count);

  /// Appends the next row and its newline.
  void append_row(fmt::memory_buffer& output);

 private:
  static constexpr std::size_t kTracesPerRun = 8;
  static constexpr std::size_t kAddressesPerRun = 400;

  struct TraceId {
    std::uint64_t high = 0;
    std::uint64_t low = 0;
  };

  /// Replaces the pool of traces or addresses whose run of rows has ended.
  void renew_pools();

  void append_time(fmt::memory_buffer& output);
  void append_identifiers(fmt::memory_buffer& output);
  void append_labels(fmt::memory_buffer& output);
  void append_measures(fmt::memory_buffer& output);
  void append_message(fmt::memory_buffer& output);

  SeededRandom random_;
  std::uint64_t user_count_;
  std::uint64_t row_number_ = 0;
  std::vector<std::string> paths_;
  std::array<TraceId, kTracesPerRun> traces_{};
  std::array<std::uint32_t, kAddressesPerRun> addresses_{};
};

}  // namespace winnow::bench
