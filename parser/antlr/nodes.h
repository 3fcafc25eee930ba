#pragma once

#include <string>
#include <vector>

#include "parser/query_ast.h"

/// Makes the nodes of expressions, and keeps their trees from growing too tall for the stack.
namespace winnow::nodes {

using Kind = ast::Expression::Kind;

/// 54001, for SQL that nests past limits::kMaxExpressionDepth.
[[noreturn]] void throw_too_deep(size_t offset);

/// Unlike a braced list, it moves them.
template <typename... Expressions>
std::vector<ast::Expression> list_of(Expressions... expressions) {
  std::vector<ast::Expression> list;
  (list.push_back(std::move(expressions)), ...);
  return list;
}

ast::Expression make(Kind kind, size_t offset, std::string text = "",
                     std::vector<ast::Expression> arguments = {});
ast::Expression make_call(std::string name, size_t offset, std::vector<ast::Expression> arguments);
ast::Expression negate_if(bool negated, ast::Expression operand);
ast::Expression cast_to(ast::TypeName type, ast::Expression operand);

/// Makes `node` taller than a part of it that has this height.
void rise_above(uint32_t height, ast::Expression& node);

}  // namespace winnow::nodes
