#pragma once

#include <string_view>
#include <vector>

#include <SqlParser.h>

#include "parser/antlr/lexer.h"
#include "parser/query_ast.h"

namespace winnow {

using Grammar = winnow_grammar::SqlParser;

/// A level of queries takes about as much stack as this many of an expression.
inline constexpr uint32_t kQueryHeight = 4;

inline size_t offset_of(const antlr4::ParserRuleContext& tree) {
  return tree.start->getStartIndex();
}

/// Turns the parse trees of expressions and names into the AST. This header, which is slow to
/// compile, is for the files beside it alone.
class ExpressionBuilder {
 public:
  explicit ExpressionBuilder(SourceText& source) : source_(source) {}

  ast::Expression build(Grammar::ExpressionContext& tree);
  ast::Expression build(Grammar::UnaryContext& tree);
  ast::QualifiedName build(Grammar::QualifiedNameContext& tree) const;
  ast::QualifiedName build(Grammar::FunctionNameContext& tree) const;
  ast::TypeName build(Grammar::TypeNameContext& tree);

  // For rules that may be absent.
  std::optional<ast::Expression> build_optional(Grammar::ExpressionContext* tree);
  std::vector<ast::Expression> build_list(Grammar::ExpressionsContext* tree);
  std::vector<ast::Name> build_names(Grammar::NamesContext* tree) const;

  /// For a rule that matches one word.
  ast::Name name_of(const antlr4::ParserRuleContext& tree) const;
  std::string_view text_of(const antlr4::Token& token) const { return source_.text_of(token); }
  [[noreturn]] void throw_syntax_error(const antlr4::Token& token) const;

  /// Calls `build`, and returns the height of the tallest tree that it made, plus `own_height`.
  /// That is how depth is limited across subqueries, joins and the clauses of calls.
  uint32_t measure(size_t offset, uint32_t own_height, const std::function<void()>& build);
  /// Puts `height` more levels above all that has been made within the current measure.
  void grow(size_t offset, uint32_t height);

 private:
  ast::Expression build(Grammar::ConjunctionContext& tree);
  ast::Expression build(Grammar::NegationContext& tree);
  ast::Expression build(Grammar::IsTestContext& tree, ast::Expression operand);
  ast::Expression build(Grammar::ComparisonContext& tree);
  ast::Expression build(Grammar::QuantifiedContext& tree, const antlr4::Token& token,
                        std::string op, ast::Expression operand);
  ast::Expression build(Grammar::PredicateContext& tree);
  ast::Expression build_match(Grammar::PredicateContext& tree, ast::Expression operand);
  ast::Expression build(Grammar::ValueContext& tree);
  ast::Expression build(Grammar::SumContext& tree);
  ast::Expression build(Grammar::SubscriptContext& tree, ast::Expression operand);
  ast::Expression build(Grammar::PrimaryContext& tree);
  std::vector<ast::Expression> build(Grammar::BracketsContext& tree);
  ast::Expression build(Grammar::TypedLiteralContext& tree);
  ast::Expression build(Grammar::CaseExpressionContext& tree);
  ast::Expression build(Grammar::CallContext& tree);
  ast::CallClauses build_clauses(Grammar::CallContext& tree);
  ast::Expression build(const antlr4::Token& token) const;
  ast::TypeName build(Grammar::BaseTypeContext& tree) const;

  template <typename Context>
  ast::Expression build_chain(ast::Expression::Kind kind, const std::vector<Context*>& operands);
  ast::Expression build_subquery(ast::Expression::Kind kind, const antlr4::ParserRuleContext& tree,
                                 const std::function<ast::Query()>& build_query);
  /// Notes its height for measure.
  ast::Expression measured(ast::Expression expression);

  SourceText& source_;
  uint32_t tallest_ = 0;
};

}  // namespace winnow
