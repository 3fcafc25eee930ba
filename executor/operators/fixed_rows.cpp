#include "executor/operators/operators.h"
#include "functions/expression/evaluator.h"

namespace winnow {
namespace {

class ValuesSource final : public Source {
 public:
  ValuesSource(const plan::Values& values, const ExecutionContext& context)
      : values_(values), context_(context) {}

  Work start() override { return work_in_batches(values_.rows.size()); }

  MorselReader open(size_t morsel) override {
    const Selection rows = rows_of_batch(morsel, values_.rows.size());
    Batch batch{.columns = {}, .row_count = rows.size()};
    for (size_t column = 0; column < values_.columns.size(); ++column) {
      Vector& vector =
          batch.columns.emplace_back(Vector::flat(values_.columns[column].type, rows.size()));
      for (size_t index = 0; index < rows.size(); ++index) {
        vector.set_value(index,
                         evaluate_constant(*values_.rows[rows[index]][column], context_.functions));
      }
    }
    return read_once(std::move(batch));
  }

 private:
  const plan::Values& values_;
  const ExecutionContext& context_;
};

class ViewSource final : public Source {
 public:
  explicit ViewSource(const plan::SystemView& view) : view_(view) {}

  Work start() override {
    rows_ = view_.produce();
    return work_in_batches(rows_.row_count);
  }

  MorselReader open(size_t morsel) override {
    return read_once(rows_.take(rows_of_batch(morsel, rows_.row_count)));
  }

 private:
  const plan::SystemView& view_;
  Batch rows_;
};

}  // namespace

std::unique_ptr<Source> make_values(const plan::Values& values, const ExecutionContext& context) {
  return std::make_unique<ValuesSource>(values, context);
}

std::unique_ptr<Source> make_view(const plan::SystemView& view) {
  return std::make_unique<ViewSource>(view);
}

}  // namespace winnow
