#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "bench/generator/log_row.h"
#include "bench/generator/message_catalog.h"
#include "bench/generator/requests.h"
#include "bench/seeded_random.h"

namespace winnow::bench {

/// The second shape: long and repetitive messages, attributes in JSON, a few very hot keys with a
/// long tail, and rows that are hours or days late. A short run is a prefix of a longer one.
class ApplicationLogs {
 public:
  /// `user_id` is from 1 to `user_count`, which must be positive.
  ApplicationLogs(std::uint64_t seed, std::uint64_t user_count);

  /// Valid until the next call.
  const LogRow& next();

 private:
  static constexpr std::size_t kEndlessTraces = 16;
  static constexpr std::size_t kOpenTraces = 64;

  /// What all the rows of a trace have in common.
  struct Trace {
    Id128 id;
    std::uint64_t user = 0;
    std::uint32_t address = 0;
    std::uint64_t session = 0;
  };

  Trace begin_trace();
  Trace draw_trace();
  std::chrono::milliseconds draw_lateness();
  void draw_message();
  void draw_attributes(const Trace& trace);

  SeededRandom random_;
  std::uint64_t user_count_;
  Requests requests_;
  MessageCatalog messages_;
  /// Those of background jobs, which run from the first row to the last.
  std::array<Trace, kEndlessTraces> endless_traces_;
  std::array<Trace, kOpenTraces> open_traces_;
  std::uint64_t row_number_ = 0;
  LogRow row_;
};

}  // namespace winnow::bench
