#include "core/spelling.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"

namespace winnow {
namespace {

constexpr size_t kMostEdits = 3;
constexpr size_t kLongestName = 128;

/// The fewest insertions, deletions and replacements of a byte that turn one into the other.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char c : from) {
    size_t diagonal = costs[0]++;
    for (size_t length = 1; length <= to.size(); ++length) {
      const size_t replaced = diagonal + (c == to[length - 1] ? 0 : 1);
      diagonal = std::exchange(costs[length],
                               std::min({replaced, costs[length] + 1, costs[length - 1] + 1}));
    }
  }
  return costs.back();
}

}  // namespace

std::optional<std::string_view> closest_spelling(std::string_view wanted,
                                                 std::span<const std::string_view> candidates) {
  const std::string lowered = to_lower(wanted);
  std::optional<std::string_view> closest;
  size_t to_beat = std::min(kMostEdits, wanted.size() / 2) + 1;
  for (const std::string_view candidate : candidates) {
    if (std::max(candidate.size(), wanted.size()) > kLongestName) {
      continue;
    }
    if (const size_t edits = edit_distance(lowered, to_lower(candidate)); edits < to_beat) {
      closest = candidate;
      to_beat = edits;
    }
  }
  return closest;
}

}  // namespace winnow
