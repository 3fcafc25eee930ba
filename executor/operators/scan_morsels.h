#pragma once

#include <span>
#include <vector>

#include "planner/plan.h"
#include "storage/pruning/funnel.h"

namespace winnow {

/// Some blocks of one partition, which one thread reads together.
struct ScanMorsel {
  size_t candidate;
  Rows blocks;                    ///< Points into that candidate's.
  int64_t best_rank = INT64_MIN;  ///< Of its rows in the time order.
};

/// In the order of the table.
std::vector<ScanMorsel> cut_morsels(std::span<const Candidate> candidates, bool has_join_filters);

/// For a scan with a time order: the best first.
std::vector<ScanMorsel> cut_morsels_by_time(std::span<const Candidate> candidates,
                                            const plan::Scan& scan);

size_t count_blocks(std::span<const Candidate> candidates);

}  // namespace winnow
