#pragma once

#include <cstddef>

namespace winnow {

/// What building one partition filter came to.
struct FilterReport {
  size_t bytes = 0;
  double expected_false_rate = 0;  ///< A fraction.
  bool capped = false;
  double build_seconds = 0;
};

}  // namespace winnow
