#include "storage/format/filter_sizing.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "core/sketch/blocked_bloom.h"

namespace winnow {
namespace {

size_t max_hash_funcs(const PartitionBloomSettings& settings) {
  return std::min(settings.max_hash_funcs, BlockedBloom::kMaxHashFuncs);
}

size_t max_blocks(const PartitionBloomSettings& settings) {
  return settings.max_bytes_per_column / BlockedBloom::kBlockBytes;
}

/// The filter of this size with the number of hash functions that serves it best.
FilterShape best_shape(size_t key_count, size_t blocks, const PartitionBloomSettings& settings) {
  // Past log2(1 / target), another function would only make probes dearer.
  const double target = settings.false_rate_pct / 100;
  const auto worthwhile = static_cast<size_t>(std::clamp(std::ceil(-std::log2(target)), 1.0, 64.0));

  FilterShape best{.bytes = blocks * BlockedBloom::kBlockBytes};
  for (size_t funcs = std::min(worthwhile, max_hash_funcs(settings)); funcs > 0; --funcs) {
    const double rate = BlockedBloom::false_rate(key_count, blocks, funcs);
    if (best.hash_funcs != 0 && rate > best.expected_false_rate) {
      break;
    }
    best.hash_funcs = funcs;
    best.expected_false_rate = rate;
  }
  best.capped = best.expected_false_rate > target;
  return best;
}

/// The least number in [low, high] for which `holds`, or `high`. It holds for all that are larger.
template <typename Predicate>
size_t least_where(size_t low, size_t high, Predicate holds) {
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace

FilterShape size_filter(size_t key_count, const PartitionBloomSettings& settings) {
  const auto suffices = [&](size_t blocks) {
    return !best_shape(key_count, blocks, settings).capped;
  };
  // Doubling first settles a small insert at once.
  size_t enough = 1;
  while (enough < max_blocks(settings) && !suffices(enough)) {
    enough = std::min(2 * enough, max_blocks(settings));
  }
  return best_shape(key_count, least_where(enough / 2 + 1, enough, suffices), settings);
}

// Every write and every round of merging asks, and the search takes about a millisecond.
size_t filter_capacity(const PartitionBloomSettings& settings) {
  const std::tuple question(settings.false_rate_pct, settings.max_bytes_per_column,
                            settings.max_hash_funcs);
  thread_local std::optional<std::pair<decltype(question), size_t>> last;
  if (!last || last->first != question) {
    // At 64 keys a bit, every absent key passes.
    const size_t hopeless = settings.max_bytes_per_column * 8 * 64;
    const size_t too_many = least_where(1, hopeless, [&](size_t key_count) {
      return best_shape(key_count, max_blocks(settings), settings).capped;
    });
    last.emplace(question, too_many - 1);
  }
  return last->second;
}

}  // namespace winnow
