#include <utility>

#include "executor/operators/operators.h"
#include "functions/expression/evaluator.h"

namespace winnow {
namespace {

using BatchFunction = std::function<Batch(const Batch&)>;

/// A transform that gives at most one batch for each.
class Mapping final : public Transform {
 public:
  explicit Mapping(const BatchFunction& function) : function_(function) {}

  void push(Batch input) override { output_ = function_(input); }

  std::optional<Batch> next() override {
    return output_.row_count > 0 ? std::optional(std::exchange(output_, {})) : std::nullopt;
  }

 private:
  const BatchFunction& function_;
  Batch output_;
};

Pipeline add_mapping(Pipeline pipeline, BatchFunction function) {
  pipeline.transforms.emplace_back(
      [function = std::move(function)] { return std::make_unique<Mapping>(function); });
  return pipeline;
}

}  // namespace

Pipeline add_filter(const plan::Filter& filter, Input input, const ExecutionContext& context) {
  ExpressionPointer condition = resolve_columns(filter.condition, input.columns);
  return add_mapping(std::move(input.pipeline), [condition, &context](const Batch& batch) {
    Selection rows = select_all(batch.row_count);
    keep_matching(*condition, batch, rows, context.functions);
    return rows.size() == batch.row_count ? batch : batch.take(rows);
  });
}

Pipeline add_project(const plan::Project& project, Input input, const ExecutionContext& context) {
  Expressions expressions;
  for (const plan::Computed& column : project.columns) {
    expressions.push_back(resolve_columns(column.expression, input.columns));
  }
  return add_mapping(std::move(input.pipeline), [expressions, &context](const Batch& batch) {
    return Batch{evaluate_each(expressions, batch, select_all(batch.row_count), context.functions),
                 batch.row_count};
  });
}

}  // namespace winnow
