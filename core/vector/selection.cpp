#include "core/vector/selection.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace winnow {
namespace {

/// Copying these is quicker than counting, and a scan wants them for each block.
constexpr auto kFirstRows = [] {
  std::array<uint32_t, 4096> rows{};
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}();

}  // namespace

Selection select_all(size_t count) {
  if (count <= kFirstRows.size()) {
    return {kFirstRows.begin(), kFirstRows.begin() + count};
  }
  Selection rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

void keep_positions(Selection& rows, Selection positions) {
  std::ranges::transform(positions, positions.begin(),
                         [&](uint32_t position) { return rows[position]; });
  rows = std::move(positions);
}

}  // namespace winnow
