#pragma once

#include "parser/antlr/expression_builder.h"
#include "parser/ast.h"

namespace winnow {

/// Turns the parse tree of one statement into the AST.
ast::Statement build_statement(Grammar::StatementContext& tree, SourceText& source);

}  // namespace winnow
