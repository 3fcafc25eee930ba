#include "executor/join/join_index.h"

#include <algorithm>

#include "executor/filters/row_filter.h"
#include "executor/operators/operators.h"
#include "functions/expression/evaluator.h"
#include "planner/rewriting.h"

namespace winnow {
namespace {

/// Trying this many right rows costs about as much as asking a matcher.
constexpr size_t kFewCandidates = 4;

/// Up to so many right rows are expected to have a key each, which spares the table its growth.
constexpr size_t kMostExpectedKeys = 16'384;

void take_candidates(JoinIndex::Candidates& from, size_t most, JoinIndex::Pairs& pairs) {
  const size_t count = std::min(most, from.remaining.size());
  for (const uint32_t right_row : from.remaining.first(count)) {
    pairs.left.push_back(from.row);
    pairs.right.push_back(right_row);
  }
  from.remaining = from.remaining.subspan(count);
}

}  // namespace

JoinIndex::JoinIndex(const Expressions& conditions, const JoinSides& sides, Batch right,
                     const ExecutionContext& context)
    : context_(context),
      right_rows_(std::move(right)),
      conditions_(conditions, sides),
      memory_(context.memory) {
  build();
  if (conditions_.search && rows_.size() > kFewCandidates * groups_->size()) {
    build_matcher();
  }

  VariableSet tested;
  for (const ExpressionPointer& test : conditions_.pair_tests) {
    add_variables_read(*test, tested);
  }
  tested_columns_.assign(tested.begin(), tested.end());
}

void JoinIndex::build() {
  std::vector<Type> types(conditions_.right.keys.size());
  std::ranges::transform(conditions_.right.keys, types.begin(), &Expression::type);
  groups_ = std::make_shared<GroupTable>(types, context_.memory);
  memory_.resize(3 * sizeof(uint32_t) * right_rows_.row_count);
  if (!types.empty()) {
    groups_->reserve(std::min(right_rows_.row_count, kMostExpectedKeys));
  }

  std::vector<uint32_t> group_of(right_rows_.row_count, GroupTable::kAbsent);
  for_each_slice(right_rows_, context_, [&](const Batch& slice, size_t first) {
    Selection rows = select_all(slice.row_count);
    const std::vector<Vector> keys =
        conditions_.evaluate_keys(conditions_.right, slice, rows, context_.functions);
    std::vector<uint32_t> groups(slice.row_count);
    groups_->find_or_add(keys, rows, groups);
    for (const uint32_t row : rows) {
      group_of[first + row] = groups[row];
    }
  });

  // Each count becomes its group's end and then, as the group is filled from the back, its start.
  group_starts_.resize(groups_->size() + 1);
  for (const uint32_t group : group_of) {
    if (group != GroupTable::kAbsent) {
      ++group_starts_[group];
    }
  }
  std::partial_sum(group_starts_.begin(), group_starts_.end(), group_starts_.begin());
  context_.check_interruption();
  rows_.resize(group_starts_.back());
  for (auto row = static_cast<uint32_t>(group_of.size()); row-- > 0;) {
    if (group_of[row] != GroupTable::kAbsent) {
      rows_[--group_starts_[group_of[row]]] = row;
    }
  }
}

// An operand may fail for a row that no pair would reach. The search is then left to the pairs.
void JoinIndex::build_matcher() {
  std::unique_ptr<RowMatcher> matcher = RowMatcher::make(
      conditions_.search->kind,
      conditions_.search->is_subject_left ? RowMatcher::Held::kSought : RowMatcher::Held::kSubjects,
      context_);
  for (size_t first = 0; first < rows_.size(); first += context_.batch_rows) {
    context_.check_interruption();
    const Rows numbers =
        Rows(rows_).subspan(first, std::min(context_.batch_rows, rows_.size() - first));
    const std::optional<Vector> values =
        try_key(*conditions_.search->right(), right_rows_.take(numbers), select_all(numbers.size()),
                context_);
    if (!values) {
      return;
    }
    matcher->add(*values, numbers);
  }
  matcher->finish();
  matcher_ = std::move(matcher);
  conditions_.pair_tests.insert(conditions_.pair_tests.begin(), conditions_.equalities.begin(),
                                conditions_.equalities.end());
}

size_t JoinIndex::position_of_key(const Expression& right_key) const {
  const auto found = std::ranges::find_if(
      conditions_.right.keys,
      [&](const ExpressionPointer& key) { return same_expression(*key, right_key); });
  WINNOW_CHECK(found != conditions_.right.keys.end());
  return found - conditions_.right.keys.begin();
}

std::vector<JoinIndex::Candidates> JoinIndex::find_candidates(const Batch& left,
                                                              Selection rows) const {
  std::vector<Candidates> found;
  if (is_empty()) {
    return found;
  }
  const std::vector<Vector> keys =
      conditions_.evaluate_keys(conditions_.left, left, rows, context_.functions);
  std::vector<uint32_t> groups(left.row_count);
  groups_->find(keys, rows, groups);
  keep_rows(rows, [&](uint32_t row) { return groups[row] != GroupTable::kAbsent; });

  found.reserve(rows.size());
  for (const uint32_t row : rows) {
    const uint32_t start = group_starts_[groups[row]];
    __builtin_prefetch(&rows_[start]);
    found.push_back({row, Rows(rows_).subspan(start, group_starts_[groups[row] + 1] - start)});
  }
  if (matcher_) {
    return narrow(left, std::move(found));
  }
  return found;
}

std::vector<JoinIndex::Candidates> JoinIndex::narrow(const Batch& left,
                                                     std::vector<Candidates> whole_groups) const {
  Selection rows(whole_groups.size());
  std::ranges::transform(whole_groups, rows.begin(), &Candidates::row);
  const std::optional<Vector> probes = try_key(*conditions_.search->left(), left, rows, context_);
  if (!probes) {
    return whole_groups;
  }
  std::vector<Candidates> narrowed;
  auto whole = whole_groups.begin();
  matcher_->find(*probes, rows, [&](uint32_t row, std::span<const Rows> runs) {
    whole = std::ranges::find(whole, whole_groups.end(), row, &Candidates::row);
    size_t count = 0;
    for (const Rows run : runs) {
      count += run.size();
    }
    for (const Rows run :
         count < whole->remaining.size() ? runs : std::span(&whole->remaining, 1)) {
      narrowed.push_back({row, run});
    }
  });
  return narrowed;
}

JoinIndex::Pairs JoinIndex::next_matches(const Batch& left,
                                         std::span<Candidates>& candidates) const {
  Pairs pairs;
  while (!candidates.empty() && pairs.left.size() < context_.batch_rows) {
    take_candidates(candidates.front(), context_.batch_rows - pairs.left.size(), pairs);
    candidates = candidates.subspan(candidates.front().remaining.empty() ? 1 : 0);
  }
  keep_matches(left, pairs);
  return pairs;
}

std::vector<uint32_t> JoinIndex::find_matched(const Batch& left, Selection rows) const {
  std::vector<Candidates> open = find_candidates(left, std::move(rows));
  std::vector<uint32_t> matched;
  if (is_exact()) {
    std::ranges::transform(open, std::back_inserter(matched), &Candidates::row);
    return matched;
  }

  // Each round tries a few candidates of every row that is still open.
  std::vector<bool> is_matched(left.row_count);
  while (!open.empty()) {
    Pairs pairs;
    for (Candidates& each : open) {
      take_candidates(each, context_.batch_rows / open.size() + 1, pairs);
    }
    keep_matches(left, pairs);
    for (const uint32_t row : pairs.left) {
      if (!is_matched[row]) {
        is_matched[row] = true;
        matched.push_back(row);
      }
    }
    std::erase_if(open, [&](const Candidates& each) {
      return is_matched[each.row] || each.remaining.empty();
    });
  }
  return matched;
}

void JoinIndex::keep_matches(const Batch& left, Pairs& pairs) const {
  context_.check_interruption();
  if (is_exact()) {
    return;
  }
  const size_t left_width = left.columns.size();
  Batch both{std::vector<Vector>(left_width + right_rows_.columns.size()), pairs.left.size()};
  for (const uint32_t position : tested_columns_) {
    both.columns[position] = position < left_width
                                 ? left.columns[position].take(pairs.left)
                                 : right_rows_.columns[position - left_width].take(pairs.right);
  }
  Selection kept = select_all(both.row_count);
  for (const ExpressionPointer& test : conditions_.pair_tests) {
    keep_matching(*test, both, kept, context_.functions);
  }
  for (std::vector<uint32_t>* side : {&pairs.left, &pairs.right}) {
    std::ranges::transform(kept, side->begin(), [side](uint32_t pair) { return (*side)[pair]; });
    side->resize(kept.size());
  }
}

}  // namespace winnow
