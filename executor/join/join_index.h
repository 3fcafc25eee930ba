#pragma once

#include <memory>
#include <span>
#include <vector>

#include "executor/join/join_conditions.h"
#include "executor/rows/group_table.h"
#include "executor/search/row_matcher.h"

namespace winnow {

/// Finds, for rows of the left side, the rows of the right for which some conditions hold. It
/// hashes those that are equalities, and tests the rest pair by pair. Where that leaves many pairs
/// and one condition is a search, a matcher picks those worth testing; with neither it is a nested
/// loop. Immutable once built, so any thread may probe it.
class JoinIndex {
 public:
  /// A left row, and a run of right rows that are yet to be tried with it.
  struct Candidates {
    uint32_t row;
    Rows remaining;
  };

  struct Pairs {
    std::vector<uint32_t> left;
    std::vector<uint32_t> right;
  };

  JoinIndex(const Expressions& conditions, const JoinSides& sides, Batch right,
            const ExecutionContext& context);

  /// Whether no left row can have a match.
  bool is_empty() const { return rows_.empty(); }
  /// Whether every candidate is a match.
  bool is_exact() const { return conditions_.pair_tests.empty(); }

  /// The distinct keys of the right rows that can have a match, a column for each equality.
  const std::shared_ptr<GroupTable>& keys() const { return groups_; }
  /// The column of one of them, given its right operand, resolved.
  size_t position_of_key(const Expression& right_key) const;

  /// In the order of the rows. One may have no run or, unless the index is exact, several.
  std::vector<Candidates> find_candidates(const Batch& left, Selection rows) const;
  /// The matches among about a batch of the candidates, which it takes from the front.
  Pairs next_matches(const Batch& left, std::span<Candidates>& candidates) const;
  /// Those of `rows` that have a match, in no order. It stops at the first for each.
  std::vector<uint32_t> find_matched(const Batch& left, Selection rows) const;

 private:
  void build();
  void build_matcher();
  /// `whole_groups` has one run for each row.
  std::vector<Candidates> narrow(const Batch& left, std::vector<Candidates> whole_groups) const;
  void keep_matches(const Batch& left, Pairs& pairs) const;

  const ExecutionContext& context_;
  Batch right_rows_;
  JoinConditions conditions_;
  std::vector<uint32_t> tested_columns_;  ///< Those that its pair tests read.
  std::unique_ptr<RowMatcher> matcher_;

  std::shared_ptr<GroupTable> groups_;
  std::vector<uint32_t> rows_;          ///< Of the right side, group by group.
  std::vector<uint32_t> group_starts_;  ///< In rows_, and then their end.
  MemoryReservation memory_;
};

}  // namespace winnow
