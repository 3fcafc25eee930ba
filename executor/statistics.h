#pragma once

#include <string>
#include <vector>

#include "planner/scan_counters.h"

namespace winnow {

/// What one scan of a table did.
struct ScanStatistics {
  std::string table_name;
  ScanCounters counters;
};

/// What one statement did.
struct Statistics {
  std::vector<ScanStatistics> scans;
  uint64_t spilled_bytes = 0;
  double elapsed_ms = 0;

  /// The sum over the scans.
  FunnelCounters total() const {
    FunnelCounters sum;
    for (const ScanStatistics& scan : scans) {
      sum += scan.counters.total();
    }
    return sum;
  }
};

}  // namespace winnow
