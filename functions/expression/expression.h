#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/types/value.h"
#include "functions/expression/value_set.h"
#include "functions/function.h"

namespace winnow {

/// A column of some node of a plan. Its id is unique in the plan; its name is only for people.
struct Variable {
  uint32_t id = 0;
  Type type;
  std::string name;
};

struct Expression;
/// Expressions are immutable, and trees share their unchanged parts.
using ExpressionPointer = std::shared_ptr<const Expression>;
using Expressions = std::vector<ExpressionPointer>;

/// An expression whose names and types are settled. All casts are explicit in it.
struct Expression {
  enum class Kind : uint8_t {
    kConstant,   ///< `value`
    kColumn,     ///< The variable with the id `number`; once resolved, that position in the batch.
    kParameter,  ///< $`number`. Only in a statement that is described, and never in one that runs.
    kCall,       ///< `function`, on the arguments.
    kAnd,
    kOr,
    kCase,  ///< Conditions and results by turns, and then the ELSE.
    kCoalesce,
    kArray,
    kAny,  ///< `function`, between the first argument and each element of the second.
    kAll,
    kInSet,  ///< The argument is in `set`: what = ANY of a constant array becomes.
    kLet,   ///< A kHeld, its value, and an expression that may use it often: for volatile operands.
    kHeld,  ///< The value that a kLet around it holds under `number`.
    kSubquery,  ///< The one value of the plan's subplan `number`, which is the same for all rows.
  };

  Kind kind = Kind::kConstant;
  Type type;
  Expressions arguments;
  Value value;
  uint32_t number = 0;
  std::string name;  ///< Of a column.
  const Function* function = nullptr;
  std::shared_ptr<const ValueSet> set;

  // Of the whole tree.
  size_t node_count = 1;
  bool reads_columns = false;
  bool is_volatile = false;
  bool has_subquery = false;

  bool calls(std::string_view function_name) const {
    return kind == Kind::kCall && function->name == function_name;
  }
};

ExpressionPointer make_constant(Value value);
ExpressionPointer make_column(const Variable& variable);
ExpressionPointer make_parameter(uint32_t number, Type type);
ExpressionPointer make_subquery(uint32_t subplan, Type type);
ExpressionPointer make_held(uint32_t number, Type type);
/// `function` is for the kinds that have one.
ExpressionPointer make_expression(Expression::Kind kind, Type type, Expressions arguments,
                                  const Function* function = nullptr);
ExpressionPointer make_in_set(ExpressionPointer operand, const Value& array);

/// The same node over `rewrite(argument)` for each of its arguments.
ExpressionPointer rewrite_arguments(
    const ExpressionPointer& expression,
    const std::function<ExpressionPointer(const ExpressionPointer&)>& rewrite);

/// Calls `visit` with the number of each column that the expression reads, perhaps repeatedly.
void for_each_column(const Expression& expression, const std::function<void(uint32_t)>& visit);

/// Whether the two are written alike.
bool same_expression(const Expression& left, const Expression& right);

}  // namespace winnow
