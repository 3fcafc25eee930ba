#include "executor/operators/operators.h"

#include <algorithm>

#include "core/error.h"

namespace winnow {

size_t position_of(uint32_t variable, std::span<const Variable> columns) {
  const auto found = std::ranges::find(columns, variable, &Variable::id);
  WINNOW_CHECK(found != columns.end());
  return found - columns.begin();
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

Selection rows_of_batch(size_t morsel, size_t row_count) {
  Selection rows(std::min(kBatchRows, row_count - morsel * kBatchRows));
  std::iota(rows.begin(), rows.end(), static_cast<uint32_t>(morsel * kBatchRows));
  return rows;
}

Source::Work work_in_batches(size_t row_count) {
  return {(row_count + kBatchRows - 1) / kBatchRows, row_count <= 2 * kBatchRows};
}

}  // namespace winnow
