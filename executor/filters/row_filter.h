#pragma once

#include <atomic>

#include "executor/filters/key_set.h"
#include "executor/search/row_matcher.h"
#include "functions/expression/expression.h"

namespace winnow {

/// The key in those rows, or nothing if it cannot be computed for one of them. Such a row may be
/// one that the join would never see, so the error is left for the join to meet or not.
std::optional<Vector> try_key(const Expression& key, const Batch& batch, Rows rows,
                              const ExecutionContext& context);

/// A runtime filter as one scan applies it to the rows of its blocks. Where it rejects too few to
/// repay the test it turns itself off, for more blocks each time: logs change as they go on, so it
/// tries again now and then. Thread-safe.
class RowFilter {
 public:
  /// `key` is resolved. With `search`, the keys are sought in it.
  RowFilter(KeySet& keys, ExpressionPointer key, std::optional<SearchKind> search,
            const ExecutionContext& context);

  /// Asked once for each block.
  bool is_on() {
    return blocks_to_skip_.load(std::memory_order_relaxed) <= 0 ||
           blocks_to_skip_.fetch_sub(1, std::memory_order_relaxed) <= 0;
  }
  void apply(const Batch& block, Selection& rows, KeySet::Verdicts& verdicts,
             JoinFilterCounters& counters);

  /// What the stored key column may go through instead, by now.
  BlockScreens screens() const {
    return !matcher_ && key_->kind == Expression::Kind::kColumn ? keys_.block_screens()
                                                                : BlockScreens();
  }
  /// For a block that has.
  void note_screened(size_t tested, size_t passed, JoinFilterCounters& counters);

 private:
  void note_outcome(size_t tested, size_t passed, JoinFilterCounters& counters);
  KeyTest keep_likely(const Vector& values, Selection& rows, KeySet::Verdicts& verdicts);

  KeySet& keys_;
  std::unique_ptr<RowMatcher> matcher_;
  ExpressionPointer key_;
  const ExecutionContext& context_;
  std::atomic<int64_t> blocks_to_skip_ = 0;
  std::atomic<int64_t> last_pause_ = 0;
};

}  // namespace winnow
