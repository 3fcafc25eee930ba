#include "executor/operators/scan_morsels.h"

#include <algorithm>

#include "executor/operators/time_cut_off.h"
#include "storage/partition/partition.h"

namespace winnow {
namespace {

constexpr size_t kBlocksPerMorsel = 16;
/// A join's filter leaves few rows of each, and every morsel has its costs. But the threads must
/// have many morsels to share.
constexpr size_t kBlocksPerJoinedMorsel = 64;
constexpr size_t kFewestJoinedMorsels = 32;
/// A scan in order of time hopes to stop after its first few morsels. As it goes on they grow, to
/// one block for every few before them.
constexpr size_t kBlocksPerOrderedMorsel = 2;
constexpr size_t kEarlierBlocksPerBlock = 4;

std::vector<ScanMorsel> cut_evenly(std::span<const Candidate> candidates, size_t block_count) {
  std::vector<ScanMorsel> morsels;
  for (size_t candidate = 0; candidate < candidates.size(); ++candidate) {
    for (Rows rest = candidates[candidate].blocks; !rest.empty();) {
      morsels.push_back({candidate, rest.first(std::min(rest.size(), block_count))});
      rest = rest.subspan(morsels.back().blocks.size());
    }
  }
  return morsels;
}

int64_t best_rank_in(const Manifest& manifest, Rows blocks, const plan::Scan& scan) {
  const auto& [time, descending, nulls_first] = *scan.time_order;
  const ColumnId id = *scan.table->schema->time_column;
  const StoredColumn* stored = manifest.time_column == id ? manifest.find_column(id) : nullptr;
  if (!stored || stored->type != time->type || (nulls_first && stored->null_count > 0)) {
    return INT64_MIN;
  }
  int64_t best = INT64_MAX;
  for (const uint32_t block : blocks) {
    if (const auto [first, last] = manifest.block_times[block]; first <= last) {
      best = std::min(best, TimeCutOff::rank_of(descending ? last : first, descending));
    }
  }
  return best;
}

/// Gives `morsel` the blocks of `next` too, if they come just before or after its own.
bool try_to_absorb(ScanMorsel& morsel, const ScanMorsel& next) {
  if (morsel.candidate != next.candidate) {
    return false;
  }
  const bool is_after = next.blocks.front() > morsel.blocks.front();
  const Rows low = is_after ? morsel.blocks : next.blocks;
  const Rows high = is_after ? next.blocks : morsel.blocks;
  if (low.data() + low.size() != high.data()) {
    return false;
  }
  morsel.blocks = Rows(low.data(), low.size() + high.size());
  return true;
}

}  // namespace

std::vector<ScanMorsel> cut_morsels(std::span<const Candidate> candidates, bool has_join_filters) {
  const bool is_long_join =
      has_join_filters && count_blocks(candidates) >= kFewestJoinedMorsels * kBlocksPerJoinedMorsel;
  return cut_evenly(candidates, is_long_join ? kBlocksPerJoinedMorsel : kBlocksPerMorsel);
}

std::vector<ScanMorsel> cut_morsels_by_time(std::span<const Candidate> candidates,
                                            const plan::Scan& scan) {
  std::vector<ScanMorsel> small = cut_evenly(candidates, kBlocksPerOrderedMorsel);
  for (ScanMorsel& morsel : small) {
    morsel.best_rank =
        best_rank_in(candidates[morsel.candidate].partition().manifest(), morsel.blocks, scan);
  }
  std::ranges::stable_sort(small, {}, &ScanMorsel::best_rank);

  std::vector<ScanMorsel> morsels;
  size_t earlier_blocks = 0;
  for (const ScanMorsel& next : small) {
    const size_t most_blocks = std::min(kBlocksPerMorsel, earlier_blocks / kEarlierBlocksPerBlock);
    if (morsels.empty() || morsels.back().blocks.size() + next.blocks.size() > most_blocks ||
        !try_to_absorb(morsels.back(), next)) {
      morsels.push_back(next);
    }
    earlier_blocks += next.blocks.size();
  }
  return morsels;
}

size_t count_blocks(std::span<const Candidate> candidates) {
  size_t count = 0;
  for (const Candidate& candidate : candidates) {
    count += candidate.blocks.size();
  }
  return count;
}

}  // namespace winnow
