#include "parser/antlr/nodes.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"

namespace winnow::nodes {

using ast::Expression;

void throw_too_deep(size_t offset) {
  throw Error(sqlstate::kStatementTooComplex, "the statement is nested more than {} levels deep",
              limits::kMaxExpressionDepth)
      .at(offset);
}

Expression make(Kind kind, size_t offset, std::string text, std::vector<Expression> arguments) {
  Expression node;
  node.kind = kind;
  node.offset = offset;
  node.text = std::move(text);
  node.arguments = std::move(arguments);
  for (const Expression& argument : node.arguments) {
    rise_above(argument.height, node);
  }
  return node;
}

Expression make_call(std::string name, size_t offset, std::vector<Expression> arguments) {
  Expression call = make(Kind::kCall, offset, "", std::move(arguments));
  call.name = {{std::move(name), false, offset}};
  return call;
}

Expression negate_if(bool negated, Expression operand) {
  const size_t offset = operand.offset;
  return negated ? make(Kind::kNot, offset, "", list_of(std::move(operand))) : std::move(operand);
}

Expression cast_to(ast::TypeName type, Expression operand) {
  const size_t offset = operand.offset;
  Expression cast = make(Kind::kCast, offset, "", list_of(std::move(operand)));
  cast.type = std::move(type);
  return cast;
}

void rise_above(uint32_t height, Expression& node) {
  node.height = std::max(node.height, height + 1);
  if (node.height > limits::kMaxExpressionDepth) {
    throw_too_deep(node.offset);
  }
}

}  // namespace winnow::nodes
