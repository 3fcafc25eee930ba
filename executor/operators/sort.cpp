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
    rows_ = top_ ? sort_top_rows(pipeline, input_.types(), wanted_rows(), context_)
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
  TopRows wanted_rows() const {
    TopRows wanted{order_, *top_};
    if (!cut_off_) {
      return wanted;
    }
    const RowOrder::Key& key = order_.keys().front();
    wanted.on_cut_off = [this, &key](const Batch& last) {
      if (const Vector& time = last.columns[key.position]; !time.is_null(0)) {
        cut_off_->lower_to(TimeCutOff::rank_of(time.reader<int64_t>()[0], key.descending));
      }
    };
    wanted.on_rows = [this, &key](const Batch& rows) {
      cut_off_->note(rows.columns[key.position], key.descending, *top_);
    };
    return wanted;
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
