#include "functions/expression/expression.h"

#include <algorithm>

namespace winnow {
namespace {

using Kind = Expression::Kind;

std::shared_ptr<Expression> make_node(Kind kind, Type type, Expressions arguments = {},
                                      const Function* function = nullptr) {
  auto node = std::make_shared<Expression>();
  node->kind = kind;
  node->type = type;
  node->arguments = std::move(arguments);
  node->function = function;
  node->reads_columns = kind == Kind::kColumn;
  node->is_volatile = function != nullptr && function->is_volatile;
  node->has_subquery = kind == Kind::kSubquery;
  for (const ExpressionPointer& argument : node->arguments) {
    node->has_subquery = node->has_subquery || argument->has_subquery;
    node->node_count += argument->node_count;
    node->reads_columns = node->reads_columns || argument->reads_columns;
    node->is_volatile = node->is_volatile || argument->is_volatile;
  }
  return node;
}

}  // namespace

ExpressionPointer make_constant(Value value) {
  auto node = make_node(Kind::kConstant, value.type());
  node->value = std::move(value);
  return node;
}

ExpressionPointer make_column(const Variable& variable) {
  auto node = make_node(Kind::kColumn, variable.type);
  node->number = variable.id;
  node->name = variable.name;
  return node;
}

ExpressionPointer make_parameter(uint32_t number, Type type) {
  auto node = make_node(Kind::kParameter, type);
  node->number = number;
  return node;
}

ExpressionPointer make_subquery(uint32_t subplan, Type type) {
  auto node = make_node(Kind::kSubquery, type);
  node->number = subplan;
  return node;
}

ExpressionPointer make_held(uint32_t number, Type type) {
  auto node = make_node(Kind::kHeld, type);
  node->number = number;
  node->is_volatile = true;
  return node;
}

ExpressionPointer make_expression(Kind kind, Type type, Expressions arguments,
                                  const Function* function) {
  return make_node(kind, type, std::move(arguments), function);
}

ExpressionPointer make_in_set(ExpressionPointer operand, const Value& array) {
  auto node = make_node(Kind::kInSet, kBoolean, {std::move(operand)});
  node->set = std::make_shared<ValueSet>(array);
  return node;
}

ExpressionPointer rewrite_arguments(
    const ExpressionPointer& expression,
    const std::function<ExpressionPointer(const ExpressionPointer&)>& rewrite) {
  Expressions arguments(expression->arguments.size());
  std::ranges::transform(expression->arguments, arguments.begin(), std::cref(rewrite));
  if (arguments == expression->arguments) {
    return expression;
  }
  auto node =
      make_node(expression->kind, expression->type, std::move(arguments), expression->function);
  node->set = expression->set;
  return node;
}

void for_each_column(const Expression& expression, const std::function<void(uint32_t)>& visit) {
  if (expression.kind == Kind::kColumn) {
    visit(expression.number);
  }
  for (const ExpressionPointer& argument : expression.arguments) {
    for_each_column(*argument, visit);
  }
}

bool same_expression(const Expression& left, const Expression& right) {
  return left.kind == right.kind && left.type == right.type && left.number == right.number &&
         left.function == right.function && left.set == right.set && left.value == right.value &&
         std::ranges::equal(left.arguments, right.arguments,
                            [](const auto& a, const auto& b) { return same_expression(*a, *b); });
}

}  // namespace winnow
