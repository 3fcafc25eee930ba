#include "executor/filters/row_filter.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "functions/expression/evaluator.h"

namespace winnow {
namespace {

/// It must reject one row in this many.
constexpr size_t kRowsPerRejection = 4;
constexpr int64_t kLongestPauseBlocks = 127;

}  // namespace

std::optional<Vector> try_key(const Expression& key, const Batch& batch, Rows rows,
                              const ExecutionContext& context) {
  try {
    return evaluate(key, batch, rows, context.functions);
  } catch (const Error&) {
    context.check_interruption();
    return std::nullopt;
  }
}

RowFilter::RowFilter(KeySet& keys, ExpressionPointer key, std::optional<SearchKind> search,
                     const ExecutionContext& context)
    : keys_(keys), key_(std::move(key)), context_(context) {
  if (search) {
    matcher_ = RowMatcher::make(*search, RowMatcher::Held::kSought, context);
    matcher_->add(keys.keys(), select_all(keys.keys().size()));
    matcher_->finish();
  }
}

KeyTest RowFilter::keep_likely(const Vector& values, Selection& rows, KeySet::Verdicts& verdicts) {
  if (!matcher_) {
    return keys_.keep_likely(values, rows, verdicts);
  }
  matcher_->find(values, std::exchange(rows, {}),
                 [&](uint32_t row, std::span<const Rows> /*runs*/) { rows.push_back(row); });
  return KeyTest::kSearch;
}

void RowFilter::apply(const Batch& block, Selection& rows, KeySet::Verdicts& verdicts,
                      JoinFilterCounters& counters) {
  const size_t tested = rows.size();
  verdicts.are_entries_defined = key_->kind == Expression::Kind::kColumn;
  if (const std::optional<Vector> values = try_key(*key_, block, rows, context_)) {
    counters.rows_tested[static_cast<size_t>(keep_likely(*values, rows, verdicts))] += tested;
  }
  note_outcome(tested, rows.size(), counters);
}

void RowFilter::note_screened(size_t tested, size_t passed, JoinFilterCounters& counters) {
  const KeyTest test = screens().integers ? KeyTest::kBitmap : KeyTest::kDictionary;
  counters.rows_tested[static_cast<size_t>(test)] += tested;
  note_outcome(tested, passed, counters);
}

void RowFilter::note_outcome(size_t tested, size_t passed, JoinFilterCounters& counters) {
  const size_t rejected = tested - passed;
  counters.funnel.rows_pruned_by_runtime_filter += rejected;
  if (rejected > 0 && !keys_.has_dropped_rows()) {
    keys_.note_dropped_rows();
  }

  const bool is_repaid = rejected * kRowsPerRejection >= tested;
  const int64_t earlier = last_pause_.load(std::memory_order_relaxed);
  const int64_t pause = is_repaid ? 0 : std::min(2 * earlier + 1, kLongestPauseBlocks);
  if (pause > 0 || earlier > 0) {
    last_pause_.store(pause, std::memory_order_relaxed);
    blocks_to_skip_.store(pause, std::memory_order_relaxed);
  }
}

}  // namespace winnow
