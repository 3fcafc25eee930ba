#include <algorithm>

#include "executor/operators/operators.h"
#include "executor/rows/row_order.h"
#include "executor/rows/row_store.h"

namespace winnow {
namespace {

/// The best rows that one thread has met: at least `top` of them, and at most about twice that.
class Leaders {
 public:
  Leaders(std::span<const Type> types, const RowOrder& order, uint64_t top, TimeCutOff* cut_off,
          const ExecutionContext& context)
      : types_(types),
        order_(order),
        top_(top),
        cut_off_(cut_off),
        context_(context),
        store_(types, context.memory) {}

  void add(const Batch& batch) {
    Selection rows = select_all(batch.row_count);
    if (last_wanted_) {
      order_.keep_before(batch, *last_wanted_, rows);
    }
    store_.append(batch.columns, rows);
    if (top_ > 0 && (last_wanted_ ? store_.size() / 2 : store_.size()) >= top_) {
      discard_all_but_top();
    }
  }

  Batch rows() const { return store_.view(); }

 private:
  void discard_all_but_top() {
    const Batch all = store_.view();
    const std::vector<uint32_t> sorted = order_.sort(all, context_);
    RowStore kept(types_, context_.memory);
    kept.append(all.columns, Rows(sorted).first(top_));
    store_ = std::move(kept);
    last_wanted_ = store_.view().slice(top_ - 1, 1);

    // Another thread may know a better cut-off, but any is safe.
    const RowOrder::Key& key = order_.keys().front();
    if (const Vector& time = last_wanted_->columns[key.position]; cut_off_ && !time.is_null(0)) {
      const int64_t rank = TimeCutOff::rank_of(time.reader<int64_t>()[0], key.descending);
      cut_off_->last_wanted_rank = std::min(rank, cut_off_->last_wanted_rank.load());
    }
  }

  std::span<const Type> types_;
  const RowOrder& order_;
  uint64_t top_;
  TimeCutOff* cut_off_;
  const ExecutionContext& context_;
  RowStore store_;
  std::optional<Batch> last_wanted_;  ///< One row, which any that is still of use precedes.
};

class Sort final : public Source, private Sink {
 public:
  Sort(const plan::Sort& sort, Input input, std::shared_ptr<TimeCutOff> cut_off,
       const ExecutionContext& context)
      : top_(sort.top),
        input_(std::move(input)),
        cut_off_(std::move(cut_off)),
        context_(context),
        memory_(context.memory) {
    for (const auto& [expression, descending, nulls_first] : sort.keys) {
      order_.add_key({input_.add(expression), expression->type, descending, nulls_first});
    }
    types_ = input_.types();
  }

  Work start() override {
    const Pipeline pipeline = input_.take_pipeline(context_);
    if (top_) {
      rows_ = find_leaders(pipeline);
    } else {
      CollectedRows all = collect_rows(pipeline, types_, context_);
      rows_ = std::move(all.batch);
      memory_ = std::move(all.memory);
    }
    sorted_ = order_.sort(rows_, context_);
    sorted_.resize(std::min<uint64_t>(sorted_.size(), top_.value_or(UINT64_MAX)));
    rows_.columns.resize(input_.original_width());
    return work_in_batches(sorted_.size(), context_);
  }

  MorselReader open(size_t morsel) override {
    const Rows rest = Rows(sorted_).subspan(morsel * context_.batch_rows);
    return read_once(rows_.take(rest.first(std::min(rest.size(), context_.batch_rows))));
  }

 private:
  /// A last key numbers the rows as they arrive, so that which of several equal rows are kept does
  /// not depend on which thread took which morsel.
  Batch find_leaders(const Pipeline& pipeline) {
    order_.add_key({types_.size(), kBigInt});
    types_.push_back(kBigInt);
    for (size_t lane = 0; lane < context_.pool.parallelism(); ++lane) {
      lanes_.emplace_back(types_, order_, *top_, cut_off_.get(), context_);
    }
    pipeline.run(*this, context_);

    std::vector<Batch> pieces(lanes_.size());
    std::ranges::transform(lanes_, pieces.begin(), &Leaders::rows);
    return concatenate(pieces, types_);
  }

  void consume(const Batch& batch, const Origin& origin) override {
    Batch numbered = batch;
    auto* numbers = numbered.columns.emplace_back(Vector::flat(kBigInt, batch.row_count))
                        .mutable_values<int64_t>();
    std::iota(numbers, numbers + batch.row_count,
              static_cast<int64_t>((origin.morsel << 32) + origin.first_row));
    lanes_[origin.lane].add(numbered);
  }

  std::optional<uint64_t> top_;
  Widening input_;
  std::shared_ptr<TimeCutOff> cut_off_;
  const ExecutionContext& context_;
  RowOrder order_;
  std::vector<Type> types_;
  std::deque<Leaders> lanes_;

  Batch rows_;
  MemoryReservation memory_;
  std::vector<uint32_t> sorted_;
};

}  // namespace

Pipeline make_sort(const plan::Sort& sort, Input input, std::shared_ptr<TimeCutOff> cut_off,
                   const ExecutionContext& context) {
  return Pipeline(std::make_unique<Sort>(sort, std::move(input), std::move(cut_off), context));
}

}  // namespace winnow
