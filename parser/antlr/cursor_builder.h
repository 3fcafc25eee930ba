#pragma once

#include "parser/antlr/query_builder.h"
#include "parser/ast.h"

namespace winnow {

ast::DeclareCursor build_declare(Grammar::DeclareContext& tree, ExpressionBuilder& parts,
                                 QueryBuilder& queries);
ast::Fetch build_fetch(Grammar::FetchContext& tree, const ExpressionBuilder& parts);

}  // namespace winnow
