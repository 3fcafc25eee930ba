#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace winnow {

/// Positions of rows in a batch, ascending and without repeats.
using Selection = std::vector<uint32_t>;
using Rows = std::span<const uint32_t>;

Selection select_all(size_t count);

/// Leaves in `rows` those that are at the given positions in it.
void keep_positions(Selection& rows, Selection positions);

/// Whether the rows are 0, 1, 2 and so on.
inline bool has_no_gaps(Rows rows) {
  return rows.empty() || rows.back() + size_t{1} == rows.size();
}

/// Calls `visit(row)` for each row. Where no row is left out the loop is one that vectorises.
template <typename Visitor>
void for_each_row(Rows rows, Visitor visit) {
  if (has_no_gaps(rows)) {
    for (size_t row = 0; row < rows.size(); ++row) {
      visit(row);
    }
  } else {
    for (const uint32_t row : rows) {
      visit(size_t{row});
    }
  }
}

/// Keeps the rows for which `keep(row)` is true, without a branch on the answer.
template <typename Predicate>
void keep_rows(Selection& rows, Predicate keep) {
  size_t kept = 0;
  for (const uint32_t row : rows) {
    rows[kept] = row;
    kept += static_cast<size_t>(keep(row));
  }
  rows.resize(kept);
}

}  // namespace winnow
