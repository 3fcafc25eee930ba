#pragma once

#include "core/vector/vector.h"
#include "functions/expression/expression.h"

/// Runs expressions whose columns have been resolved to positions in the batch. Nothing is computed
/// for a row that does not need it, so a guard such as `n <> 0 AND 1 / n > 0` holds.
namespace winnow {

/// A vector of the batch's size, in which only `rows` are defined.
Vector evaluate(const Expression& expression, const Batch& batch, Rows rows,
                const FunctionContext& context);

std::vector<Vector> evaluate_each(const Expressions& expressions, const Batch& batch, Rows rows,
                                  const FunctionContext& context);

/// Leaves in `rows` those for which `condition` is true.
void keep_matching(const Expression& condition, const Batch& batch, Selection& rows,
                   const FunctionContext& context);

/// For an expression that reads no column.
Value evaluate_constant(const Expression& expression, const FunctionContext& context);

}  // namespace winnow
