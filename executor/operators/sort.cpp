#include <algorithm>

#include "executor/operators/operators.h"
#include "executor/spill/sorting.h"

namespace winnow {
namespace {

class Sort final : public Source {
 public:
  Sort(const plan::Sort& sort, Input input, std::shared_ptr<TimeCutOff> cut_off,
       const ExecutionContext& context)
      : top_(sort.top), input_(std::move(input)), cut_off_(std::move(cut_off)), context_(context) {
    for (const auto& [expression, descending, nulls_first] : sort.keys) {
      order_.add_key({input_.add(expression), expression->type, descending, nulls_first});
    }
  }

  Work start() override {
    const Pipeline pipeline = input_.take_pipeline(context_);
    const auto on_cut_off = [this](const Batch& last) { tell_scan(last); };
    rows_ = top_ ? sort_top_rows(pipeline, input_.types(), {order_, *top_, 0, on_cut_off}, context_)
                 : sort_rows(pipeline, input_.types(), order_, context_);
    if (rows_.spilled) {
      return kOneMorsel;
    }
    rows_.held->batch.columns.resize(input_.original_width());
    return work_in_batches(rows_.positions.size(), context_);
  }

  MorselReader open(size_t morsel) override {
    if (rows_.spilled) {
      return [merged = std::move(rows_.spilled), width = input_.original_width()] {
        std::optional<Batch> batch = merged();
        if (batch) {
          batch->columns.resize(width);
        }
        return batch;
      };
    }
    const Rows rest = Rows(rows_.positions).subspan(morsel * context_.batch_rows);
    return read_once(
        rows_.held->batch.take(rest.first(std::min(rest.size(), context_.batch_rows))));
  }

 private:
  /// Another thread may know a better cut-off and lose it here, but any is safe.
  void tell_scan(const Batch& last_wanted) const {
    const RowOrder::Key& key = order_.keys().front();
    if (const Vector& time = last_wanted.columns[key.position]; cut_off_ && !time.is_null(0)) {
      const int64_t rank = TimeCutOff::rank_of(time.reader<int64_t>()[0], key.descending);
      cut_off_->last_wanted_rank = std::min(rank, cut_off_->last_wanted_rank.load());
    }
  }

  std::optional<uint64_t> top_;
  Widening input_;
  std::shared_ptr<TimeCutOff> cut_off_;
  const ExecutionContext& context_;
  RowOrder order_;
  SortedRows rows_;
};

}  // namespace

Pipeline make_sort(const plan::Sort& sort, Input input, std::shared_ptr<TimeCutOff> cut_off,
                   const ExecutionContext& context) {
  return Pipeline(std::make_unique<Sort>(sort, std::move(input), std::move(cut_off), context));
}

}  // namespace winnow
