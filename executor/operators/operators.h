#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "executor/operators/time_cut_off.h"
#include "executor/pipeline.h"
#include "planner/plan.h"

/// The operator for each node of a plan but the scan. The node outlives it.
namespace winnow {

/// The pipeline that feeds an operator, and the columns of its batches.
struct Input {
  Pipeline pipeline;
  std::vector<Variable> columns;
};

// row_transforms.cpp

size_t position_of(uint32_t variable, std::span<const Variable> columns);
std::vector<Type> types_of(std::span<const Variable> columns);
/// The same expression, with positions in `columns` for its variables.
ExpressionPointer resolve_columns(const ExpressionPointer& expression,
                                  std::span<const Variable> columns);
Expressions resolve_columns(Expressions expressions, std::span<const Variable> columns);

/// A transform that gives at most one batch for each. `function` outlives it.
using BatchFunction = std::function<Batch(const Batch&)>;
std::unique_ptr<Transform> make_mapping(const BatchFunction& function);
Pipeline add_mapping(Pipeline pipeline, BatchFunction function);
/// Variables whose ids are their positions, for a pipeline that no plan describes.
std::vector<Variable> positional_columns(std::span<const Type> types);

Pipeline add_filter(const plan::Filter& filter, Input input, const ExecutionContext& context);
Pipeline select_columns(const Expressions& expressions, Input input,
                        const ExecutionContext& context);

/// Adds computed columns to an input, after its own.
class Widening {
 public:
  explicit Widening(Input input);

  size_t original_width() const { return input_.columns.size(); }
  /// The position at which its value will be.
  size_t add(const ExpressionPointer& expression);
  std::vector<Type> types() const;
  /// Once, after the last add.
  Pipeline take_pipeline(const ExecutionContext& context);

 private:
  Input input_;
  Expressions columns_;
};

// sources.cpp

/// The rows of one morsel, when `row_count` rows are given a batch to a morsel.
Selection rows_of_batch(size_t morsel, size_t row_count, const ExecutionContext& context);
Source::Work work_in_batches(size_t row_count, const ExecutionContext& context);

Pipeline make_values(const plan::Values& values, const ExecutionContext& context);
/// Gives the rows that `produce` returns when the pipeline starts.
Pipeline make_slices(std::function<Batch()> produce, const ExecutionContext& context);
/// A source of one morsel, whose batches can only be made one after another.
Pipeline make_serial(MorselReader reader);
/// The batches of one pipeline after another, until `make_next` has none. Each runs in parallel,
/// and is gone before the next is made.
MorselReader read_in_turn(std::function<std::optional<Pipeline>()> make_next,
                          const ExecutionContext& context);
/// A source that is chosen when it starts. `choose` gives one without stages, or an empty pipeline.
Pipeline make_deferred(std::function<Pipeline()> choose);

// Each of the rest is in the file of its name.

Pipeline add_expand(const plan::Expand& expand, Input input, const ExecutionContext& context);
Pipeline make_aggregate(const plan::Aggregate& aggregate, Input input,
                        const ExecutionContext& context);
Pipeline make_window(const plan::Window& window, Input input, const ExecutionContext& context);
/// `cut_off` may be null.
Pipeline make_sort(const plan::Sort& sort, Input input, std::shared_ptr<TimeCutOff> cut_off,
                   const ExecutionContext& context);
Pipeline make_limit(const plan::Limit& limit, Pipeline input, const ExecutionContext& context);
Pipeline make_recursion(const plan::Recursion& recursion, Pipeline first_round,
                        std::function<Pipeline(Batch last_round)> make_round,
                        const ExecutionContext& context);

}  // namespace winnow
