#include "storage/pruning/funnel_counters.h"

namespace winnow {

FunnelCounters& FunnelCounters::operator+=(const FunnelCounters& other) {
  partitions_total += other.partitions_total;
  partitions_pruned_by_range += other.partitions_pruned_by_range;
  partitions_pruned_by_bloom += other.partitions_pruned_by_bloom;
  partitions_pruned_by_index += other.partitions_pruned_by_index;
  partitions_not_needed += other.partitions_not_needed;
  partitions_read += other.partitions_read;
  blocks_read += other.blocks_read;
  rows_read += other.rows_read;
  rows_screened_out += other.rows_screened_out;
  rows_pruned_by_runtime_filter += other.rows_pruned_by_runtime_filter;
  rows_matched += other.rows_matched;
  index_bytes_read += other.index_bytes_read;
  data_bytes_read += other.data_bytes_read;
  partitions_checked += other.partitions_checked;
  partitions_unfiltered += other.partitions_unfiltered;
  false_positives += other.false_positives;
  absent_keys_probed += other.absent_keys_probed;
  absent_keys_passed += other.absent_keys_passed;
  probe_nanoseconds += other.probe_nanoseconds;
  return *this;
}

}  // namespace winnow
