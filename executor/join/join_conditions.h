#pragma once

#include <optional>
#include <vector>

#include "planner/join_key.h"

namespace winnow {

/// A join's conditions, sorted by what they read and resolved to positions.
struct JoinConditions {
  /// What concerns one side alone. Its keys are its operands of the equalities.
  struct Side {
    Expressions tests;
    Expressions keys;
  };

  JoinConditions(const Expressions& conditions, const JoinSides& sides);

  /// The keys of those of `rows` that can have a match, to which it reduces them.
  std::vector<Vector> evaluate_keys(const Side& side, const Batch& batch, Selection& rows,
                                    const FunctionContext& context) const;

  Side left;
  Side right;
  std::vector<bool> matches_null;    ///< For each key.
  Expressions pair_tests;            ///< On the left's columns and then the right's.
  Expressions equalities;            ///< The keys as such tests.
  std::optional<JoinSearch> search;  ///< One of the pair tests, each operand on its own side.
};

}  // namespace winnow
