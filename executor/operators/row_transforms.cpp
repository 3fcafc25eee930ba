#include <algorithm>
#include <utility>

#include "core/error.h"
#include "executor/operators/operators.h"
#include "functions/expression/evaluator.h"
#include "planner/rewriting.h"

namespace winnow {
namespace {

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

class MappingStage final : public Stage {
 public:
  explicit MappingStage(BatchFunction function) : function_(std::move(function)) {}

  std::unique_ptr<Transform> make_transform() override { return make_mapping(function_); }

 private:
  BatchFunction function_;
};

bool is_column(const ExpressionPointer& expression, const Variable& column) {
  return expression->kind == Expression::Kind::kColumn && expression->number == column.id;
}

}  // namespace

size_t position_of(uint32_t variable, std::span<const Variable> columns) {
  const auto found = std::ranges::find(columns, variable, &Variable::id);
  WINNOW_CHECK(found != columns.end());
  return found - columns.begin();
}

std::vector<Type> types_of(std::span<const Variable> columns) {
  std::vector<Type> types(columns.size());
  std::ranges::transform(columns, types.begin(), &Variable::type);
  return types;
}

ExpressionPointer resolve_columns(const ExpressionPointer& expression,
                                  std::span<const Variable> columns) {
  if (expression->kind == Expression::Kind::kColumn) {
    return make_column(
        {static_cast<uint32_t>(position_of(expression->number, columns)), expression->type, {}});
  }
  if (!expression->reads_columns) {
    return expression;
  }
  return rewrite_arguments(expression, [&](const ExpressionPointer& argument) {
    return resolve_columns(argument, columns);
  });
}

Expressions resolve_columns(Expressions expressions, std::span<const Variable> columns) {
  for (ExpressionPointer& expression : expressions) {
    expression = resolve_columns(expression, columns);
  }
  return expressions;
}

std::unique_ptr<Transform> make_mapping(const BatchFunction& function) {
  return std::make_unique<Mapping>(function);
}

Pipeline add_mapping(Pipeline pipeline, BatchFunction function) {
  pipeline.add_stage(std::make_shared<MappingStage>(std::move(function)));
  return pipeline;
}

std::vector<Variable> positional_columns(std::span<const Type> types) {
  std::vector<Variable> columns;
  for (const Type type : types) {
    columns.push_back({static_cast<uint32_t>(columns.size()), type, {}});
  }
  return columns;
}

Pipeline add_filter(const plan::Filter& filter, Input input, const ExecutionContext& context) {
  if (filter.condition->value == Value::boolean(false)) {
    return {};
  }
  ExpressionPointer condition = resolve_columns(filter.condition, input.columns);
  return add_mapping(std::move(input.pipeline), [condition, &context](const Batch& batch) {
    Selection rows = select_all(batch.row_count);
    keep_matching(*condition, batch, rows, context.functions);
    return rows.size() == batch.row_count ? batch : batch.take(rows);
  });
}

Pipeline select_columns(const Expressions& expressions, Input input,
                        const ExecutionContext& context) {
  if (std::ranges::equal(expressions, input.columns, is_column)) {
    return std::move(input.pipeline);
  }
  return add_mapping(
      std::move(input.pipeline),
      [resolved = resolve_columns(expressions, input.columns), &context](const Batch& batch) {
        return Batch{evaluate_each(resolved, batch, select_all(batch.row_count), context.functions),
                     batch.row_count};
      });
}

Widening::Widening(Input input) : input_(std::move(input)), columns_(columns_of(input_.columns)) {}

size_t Widening::add(const ExpressionPointer& expression) {
  const auto found = std::ranges::find_if(columns_, [&](const ExpressionPointer& column) {
    return !column->is_volatile && same_expression(*column, *expression);
  });
  const size_t position = found - columns_.begin();
  if (found == columns_.end()) {
    columns_.push_back(expression);
  }
  return position;
}

std::vector<Type> Widening::types() const {
  std::vector<Type> types(columns_.size());
  std::ranges::transform(columns_, types.begin(), &Expression::type);
  return types;
}

Pipeline Widening::take_pipeline(const ExecutionContext& context) {
  return select_columns(columns_, {std::move(input_.pipeline), input_.columns}, context);
}

}  // namespace winnow
