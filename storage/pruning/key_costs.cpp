#include "storage/pruning/key_costs.h"

#include <algorithm>
#include <cmath>

namespace winnow {
namespace {

// Rough costs in nanoseconds. Those of fetching are on the high side for a warm cache, since a cold
// one is where pruning matters most.
constexpr double kPrepareKey = 120;  ///< To sort, convert and hash it.
constexpr double kCompareKey = 5;
constexpr double kProbeKey = 2.5;
constexpr double kSearchByte = 2;
constexpr double kOpenPartition = 20'000;
constexpr double kFetchRow = 14;
constexpr double kTestRow = 2;
constexpr double kReadInnerKey = 40;  ///< Most are in several rows, among others that are in all.

constexpr double kIndexPageBytes = 512;
constexpr double kNegligibleTime = 300'000;
constexpr double kNegligibleShare = 0.02;

double real(size_t count) {
  return static_cast<double>(count);
}

/// Where most of the blocks are left, those between them are fetched with them.
double saving_of(const Reading& reading, double spared) {
  const double fetching =
      kOpenPartition * real(reading.partitions) + kFetchRow * real(reading.rows);
  const double testing = kTestRow * real(reading.rows) + kReadInnerKey * real(reading.inner_keys);
  return std::max(0.0, 2 * spared - 1) * fetching + spared * testing;
}

double cost_of(const Reading& reading) {
  return saving_of(reading, 1);
}

}  // namespace

bool are_keys_cheap(size_t key_count, const Reading& all) {
  const double probes = real(key_count) * real(all.partitions);
  const double index_bytes = std::min(probes * kIndexPageBytes, real(all.index_bytes));
  return kPrepareKey * real(key_count) + kProbeKey * probes + kSearchByte * index_bytes <=
         kNegligibleTime;
}

bool is_range_cheap(size_t key_count, const Reading& all) {
  return kCompareKey * real(key_count) <= kNegligibleTime + kNegligibleShare * cost_of(all);
}

bool do_keys_pay(size_t key_count, size_t sample_size, std::span<const KeyTrial> trials,
                 const Reading& all) {
  const double samples = real(key_count) / real(sample_size);
  double reading = 0;
  double gain = 0;
  for (const KeyTrial& trial : trials) {
    // A block is spared only if each such sample would spare it.
    const double spared =
        std::pow(1 - real(trial.blocks_kept) / real(trial.before.blocks), samples);
    const double index_bytes =
        std::min(samples * real(trial.index_bytes_read), real(trial.before.index_bytes));
    reading += cost_of(trial.before);
    gain += saving_of(trial.before, spared) - kProbeKey * samples * real(trial.keys_probed) -
            kSearchByte * index_bytes;
  }
  return gain > 0 &&
         gain / reading * cost_of(all) + kNegligibleTime >= kPrepareKey * real(key_count);
}

}  // namespace winnow
