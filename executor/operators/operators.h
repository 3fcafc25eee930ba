#pragma once

#include <memory>
#include <span>
#include <vector>

#include "executor/pipeline.h"
#include "planner/plan.h"

/// The operator for each node of a plan but the scan. The node outlives it.
namespace winnow {

/// The pipeline that feeds an operator, and the columns of its batches.
struct Input {
  Pipeline pipeline;
  std::vector<Variable> columns;
};

size_t position_of(uint32_t variable, std::span<const Variable> columns);
/// The same expression, with positions in `columns` for its variables.
ExpressionPointer resolve_columns(const ExpressionPointer& expression,
                                  std::span<const Variable> columns);

/// The rows of the `morsel`th batch, when `row_count` rows are given in batches of kBatchRows.
Selection rows_of_batch(size_t morsel, size_t row_count);
Source::Work work_in_batches(size_t row_count);

std::unique_ptr<Source> make_values(const plan::Values& values, const ExecutionContext& context);
std::unique_ptr<Source> make_view(const plan::SystemView& view);

Pipeline add_filter(const plan::Filter& filter, Input input, const ExecutionContext& context);
Pipeline add_project(const plan::Project& project, Input input, const ExecutionContext& context);

std::unique_ptr<Source> make_aggregate(const plan::Aggregate& aggregate, Input input,
                                       const ExecutionContext& context);
std::unique_ptr<Source> make_sort(const plan::Sort& sort, Input input,
                                  const ExecutionContext& context);
std::unique_ptr<Source> make_limit(const plan::Limit& limit, Input input,
                                   const ExecutionContext& context);

}  // namespace winnow
