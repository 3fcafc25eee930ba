#pragma once

#include <cstdint>

namespace winnow {

/// What each step of the funnel did in a scan.
struct FunnelCounters {
  // The five outcomes of a partition add up to the total.
  uint64_t partitions_total = 0;
  uint64_t partitions_pruned_by_range = 0;
  uint64_t partitions_pruned_by_bloom = 0;
  uint64_t partitions_pruned_by_index = 0;
  uint64_t partitions_not_needed = 0;  ///< The scan ended before it came to them.
  uint64_t partitions_read = 0;

  uint64_t blocks_read = 0;
  uint64_t rows_read = 0;          ///< All the rows of those blocks.
  uint64_t rows_screened_out = 0;  ///< By the scan's own keys, without being decoded.
  uint64_t rows_pruned_by_runtime_filter = 0;
  uint64_t rows_matched = 0;
  uint64_t index_bytes_read = 0;  ///< What was needed, cached or not.
  uint64_t data_bytes_read = 0;

  uint64_t partitions_checked = 0;     ///< A filter was asked.
  uint64_t partitions_unfiltered = 0;  ///< There were keys, and no filter to ask.
  uint64_t false_positives = 0;        ///< Passed a filter, and the index had no such key.
  uint64_t absent_keys_probed = 0;
  uint64_t absent_keys_passed = 0;
  uint64_t probe_nanoseconds = 0;  ///< In steps 1 and 2 together.

  FunnelCounters& operator+=(const FunnelCounters& other);
};

}  // namespace winnow
