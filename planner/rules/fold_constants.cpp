#include <algorithm>

#include "core/error.h"
#include "functions/expression/evaluator.h"
#include "functions/scalar/vectorize.h"
#include "planner/rewriting.h"
#include "planner/rules/rules.h"

namespace winnow::rules {
namespace {

using Kind = Expression::Kind;

bool is_constant(const ExpressionPointer& expression) {
  return expression->kind == Kind::kConstant;
}

/// The evaluator would make a vector of each element, and lists can be long.
Value fold_array(const Expression& array) {
  std::vector<Value> elements(array.arguments.size());
  std::ranges::transform(array.arguments, elements.begin(), &Expression::value);
  Value folded = Value::array(array.type.element(), elements);
  require_value_fits(folded.as<Composite>().size());
  return folded;
}

bool is_null_constant(const ExpressionPointer& expression) {
  return is_constant(expression) && expression->value.is_null();
}

/// The value that one constant argument gives the expression, whatever the others. PostgreSQL does
/// not compute those others, so they must not fail here either.
ExpressionPointer find_settled_value(const Expression& expression) {
  const Expressions& arguments = expression.arguments;
  if (expression.kind == Kind::kAnd || expression.kind == Kind::kOr) {
    const auto decisive = std::ranges::find_if(arguments, [&](const ExpressionPointer& operand) {
      return is_constant(operand) && operand->value == Value::boolean(expression.kind == Kind::kOr);
    });
    return decisive == arguments.end() ? nullptr : *decisive;
  }
  return std::ranges::any_of(arguments, is_null_constant) && is_strict_call(expression)
             ? make_null(expression.type)
             : nullptr;
}

/// A condition that is `asked` exactly where this one is, with the opposite for its NULL constants.
ExpressionPointer without_nulls(const ExpressionPointer& condition, bool asked) {
  if (is_null_constant(condition)) {
    return make_constant(Value::boolean(!asked));
  }
  const bool negates = condition->calls("not");
  if (!negates && condition->kind != Kind::kAnd && condition->kind != Kind::kOr) {
    return condition;
  }
  return rewrite_arguments(condition, [&](const ExpressionPointer& operand) {
    return without_nulls(operand, asked != negates);
  });
}

/// `guarded` means that the expression may never be reached, so it must not fail ahead of time.
ExpressionPointer fold(const ExpressionPointer& original, bool guarded,
                       const FunctionContext& context) {
  if (is_constant(original) || original->kind == Kind::kColumn) {
    return original;
  }
  const bool guards = guarded || original->kind == Kind::kCase ||
                      original->kind == Kind::kCoalesce || original->kind == Kind::kAnd ||
                      original->kind == Kind::kOr;
  ExpressionPointer folded = rewrite_arguments(
      original, [&](const ExpressionPointer& argument) { return fold(argument, guards, context); });
  const Expressions& arguments = folded->arguments;

  if (ExpressionPointer settled = find_settled_value(*folded)) {
    return settled;
  }
  if (folded->kind == Kind::kArray && std::ranges::all_of(arguments, is_constant)) {
    return make_constant(fold_array(*folded));
  }
  if (!folded->reads_columns && !folded->is_volatile &&
      (!folded->has_subquery || context.subquery_value)) {
    try {
      return make_constant(evaluate_constant(*folded, context));
    } catch (const Error&) {
      if (!guarded) {
        throw;
      }
      return folded;
    }
  }
  if (folded->kind == Kind::kAny && folded->function->name == "=" && is_constant(arguments[1])) {
    const Value& array = arguments[1]->value;
    return array.is_null() ? make_constant(Value(kBoolean)) : make_in_set(arguments[0], array);
  }
  return folded;
}

}  // namespace

void fold_constants(Plan& plan, const FunctionContext& context) {
  plan.for_each_query([&](Query& query) {
    // A subplan may never run, nor the subqueries of a scan that has no rows.
    const bool guarded = &query != &plan.main || context.subquery_value;
    query.root.for_each_node([&](PlanNode& node) {
      node.for_each_expression(
          [&](ExpressionPointer& expression) { expression = fold(expression, guarded, context); });
      if (auto* filter = node.as<plan::Filter>()) {
        if (const auto plainer = without_nulls(filter->condition, true);
            plainer != filter->condition) {
          filter->condition = fold(plainer, guarded, context);
        }
      }
    });
  });
}

}  // namespace winnow::rules
