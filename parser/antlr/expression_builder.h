#pragma once

#include <string_view>
#include <vector>

#include <SqlParser.h>

#include "parser/antlr/lexer.h"
#include "parser/ast.h"

namespace winnow {

using Grammar = winnow_grammar::SqlParser;

/// Turns the parse trees of expressions and names into the AST. This header, which is slow to
/// compile, is for the files beside it alone.
class ExpressionBuilder {
 public:
  explicit ExpressionBuilder(SourceText& source) : source_(source) {}

  ast::Expression build(Grammar::ExpressionContext& tree);
  std::vector<ast::Expression> build(Grammar::ExpressionsContext& tree);
  ast::QualifiedName build(Grammar::QualifiedNameContext& tree) const;
  ast::TypeName build(Grammar::TypeNameContext& tree);

  /// For a rule that matches one word.
  ast::Name name_of(const antlr4::ParserRuleContext& tree) const;
  std::string_view text_of(const antlr4::Token& token) const { return source_.text_of(token); }

 private:
  ast::Expression build(Grammar::ConjunctionContext& tree);
  ast::Expression build(Grammar::NegationContext& tree);
  ast::Expression build(Grammar::IsTestContext& tree, ast::Expression operand);
  ast::Expression build(Grammar::ComparisonContext& tree);
  ast::Expression build(Grammar::QuantifiedContext& tree, const antlr4::Token& token,
                        std::string op, ast::Expression operand);
  ast::Expression build(Grammar::PredicateContext& tree);
  ast::Expression build(Grammar::ValueContext& tree);
  ast::Expression build(Grammar::UnaryContext& tree);
  ast::Expression build(Grammar::PrimaryContext& tree);
  ast::Expression build(Grammar::CaseExpressionContext& tree);
  ast::Expression build(Grammar::CallContext& tree);
  ast::Expression build(const antlr4::Token& token) const;
  ast::TypeName build(Grammar::BaseTypeContext& tree) const;

  template <typename Context>
  ast::Expression build_chain(ast::Expression::Kind kind, const std::vector<Context*>& operands);
  ast::Expression build_single(Grammar::ExpressionsContext& tree);

  SourceText& source_;
};

/// 54001, for SQL that nests past limits::kMaxExpressionDepth.
[[noreturn]] void throw_too_deep(size_t offset);

}  // namespace winnow
