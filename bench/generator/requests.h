#pragma once

#include <string>
#include <vector>

#include "bench/generator/log_row.h"
#include "bench/seeded_random.h"

namespace winnow::bench {

/// The columns that both shapes draw alike: from `service` to `duration_ms`.
class Requests {
 public:
  Requests();

  void draw(SeededRandom& random, LogRow& row) const;

 private:
  std::vector<std::string> paths_;
};

}  // namespace winnow::bench
