#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/generator/log_row.h"

namespace winnow::bench {

/// Facts about a stream of rows, to check the answers on a table that no peer has loaded.
class Summary {
 public:
  void add(const LogRow& row);

  /// A JSON object of four numbers:
  /// - `rows` is `count(*)`;
  /// - `traces` is `count(DISTINCT trace_id)`;
  /// - `bytes_by_status` is `sum(bytes * status)`;
  /// - `checksum` is the sum, modulo 2^32, of `user_id + bytes` times the last four hex digits of
  ///   `request_id`. It changes if values move from one row to another.
  std::string finish();

 private:
  std::uint64_t rows_ = 0;
  std::uint64_t bytes_by_status_ = 0;
  std::uint32_t checksum_ = 0;
  /// Every trace, and some more than once.
  std::vector<Id128> traces_;
};

}  // namespace winnow::bench
