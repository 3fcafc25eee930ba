#include "executor/join/join_conditions.h"

#include "executor/operators/operators.h"
#include "functions/expression/evaluator.h"
#include "planner/rewriting.h"

namespace winnow {
namespace {

JoinSearch resolve_operands(JoinSearch search, const JoinSides& sides) {
  search.subject =
      resolve_columns(search.subject, search.is_subject_left ? sides.left : sides.right);
  search.sought = resolve_columns(search.sought, search.is_subject_left ? sides.right : sides.left);
  return search;
}

}  // namespace

JoinConditions::JoinConditions(const Expressions& conditions, const JoinSides& sides) {
  const VariableSet of_left = ids_of(sides.left);
  std::vector<Variable> both = sides.left;
  both.insert(both.end(), sides.right.begin(), sides.right.end());

  for (const ExpressionPointer& condition :
       conjuncts_of(connect(Expression::Kind::kAnd, conditions))) {
    const bool is_stable = !condition->is_volatile;
    if (is_stable && !reads_any(*condition, of_left)) {
      right.tests.push_back(resolve_columns(condition, sides.right));
    } else if (is_stable && reads_only(*condition, of_left) && left.keys.empty()) {
      // One that comes after a key may count on that key's having a match.
      left.tests.push_back(resolve_columns(condition, sides.left));
    } else if (const auto key = JoinKey::of(*condition, sides)) {
      left.keys.push_back(resolve_columns(key->left, sides.left));
      right.keys.push_back(resolve_columns(key->right, sides.right));
      matches_null.push_back(key->matches_null);
      equalities.push_back(resolve_columns(condition, both));
    } else {
      pair_tests.push_back(resolve_columns(condition, both));
      if (const auto searches = JoinSearch::readings_of(*condition, sides);
          !search && !searches.empty()) {
        search = resolve_operands(searches.front(), sides);
      }
    }
  }
}

std::vector<Vector> JoinConditions::evaluate_keys(const Side& side, const Batch& batch,
                                                  Selection& rows,
                                                  const FunctionContext& context) const {
  for (const ExpressionPointer& test : side.tests) {
    keep_matching(*test, batch, rows, context);
  }
  std::vector<Vector> keys = evaluate_each(side.keys, batch, rows, context);
  for (size_t key = 0; key < keys.size(); ++key) {
    if (!matches_null[key] && keys[key].may_have_nulls()) {
      keep_rows(rows, [&](uint32_t row) { return !keys[key].is_null(row); });
    }
  }
  return keys;
}

}  // namespace winnow
