#include "parser/parser.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "parser/antlr/nodes.h"
#include "parser/antlr/statement_builder.h"
#include "parser/refusals.h"

namespace winnow {
namespace {

/// Stops at the first error, and before nesting can exhaust the stack.
class Parser final : public Grammar {
 public:
  Parser(antlr4::TokenStream& tokens, const SourceText& source)
      : Grammar(&tokens), source_(source) {
    setErrorHandler(std::make_shared<StopAtFirstError>());
    getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
        antlr4::atn::PredictionMode::SLL);
  }

  void enterRule(antlr4::ParserRuleContext* context, size_t state, size_t rule) override {
    // Every cycle in the grammar passes through one of these, and a bracket through the first two.
    if (rule == RuleNegation || rule == RuleUnary || rule == RuleFromItem || rule == RuleAnyQuery) {
      while (!open_.empty() && open_.back()->stop) {
        open_.pop_back();
      }
      open_.push_back(context);
      if (open_.size() > 2 * limits::kMaxExpressionDepth) {
        nodes::throw_too_deep(getCurrentToken()->getStartIndex());
      }
    }
    Grammar::enterRule(context, state, rule);
  }

 private:
  class StopAtFirstError final : public antlr4::DefaultErrorStrategy {
   public:
    void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override {
      dynamic_cast<Parser&>(*parser).stop_at(*error.getOffendingToken());
    }
    antlr4::Token* recoverInline(antlr4::Parser* parser) override {
      dynamic_cast<Parser&>(*parser).stop_at(*parser->getCurrentToken());
    }
    void sync(antlr4::Parser* /*parser*/) override {}
  };

  [[noreturn]] void stop_at(const antlr4::Token& offending) {
    std::vector<std::string_view> tokens;
    for (size_t index = 0; index <= offending.getTokenIndex(); ++index) {
      if (!tokens.empty() && tokens.back() == ";") {
        tokens.clear();
      }
      tokens.push_back(source_.text_of(*getTokenStream()->get(index)));
    }
    throw explain_parse_failure(tokens).at(offending.getStartIndex());
  }

  const SourceText& source_;
  std::vector<const antlr4::ParserRuleContext*> open_;  ///< A rule gets its stop when it ends.
};

std::string outline_of(const antlr4::ParserRuleContext& statement, antlr4::TokenStream& tokens,
                       const SourceText& source) {
  constexpr size_t kMostBytes = 2000;
  std::string outline;
  size_t end_of_last = statement.start->getStartIndex();
  for (size_t index = statement.start->getTokenIndex(); index <= statement.stop->getTokenIndex();
       ++index) {
    const antlr4::Token& token = *tokens.get(index);
    std::string_view text = source.text_of(token);
    if (token.getType() == Grammar::STRING || token.getType() == Grammar::NUMBER ||
        token.getType() == Grammar::LITERALS) {
      text = "?";
    }
    if (outline.size() + text.size() > kMostBytes) {
      return outline + " ...";
    }
    outline.append(token.getStartIndex() > end_of_last ? " " : "").append(text);
    end_of_last = token.getStopIndex() + 1;
  }
  return outline;
}

}  // namespace

ast::TypeName parse_type_name(std::string_view text) {
  // Nothing accounts for the memory that this parse takes.
  constexpr size_t kMostBytes = 1024;
  if (text.size() > kMostBytes) {
    throw Error(sqlstate::kSyntaxError, "invalid type name {}", quote_for_message(text));
  }
  const ParseProgress unwatched;
  SourceText source{text, {}, unwatched};
  const std::unique_ptr<antlr4::TokenSource> lexer = make_lexer(source);
  antlr4::CommonTokenStream tokens(lexer.get());
  Parser parser(tokens, source);
  return ExpressionBuilder(source).build(*parser.typeAlone()->typeName());
}

std::vector<ast::Statement> parse_sql(std::string_view sql, const ParseProgress& on_progress) {
  if (sql.size() > limits::kMaxStatementBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "the statement has {} bytes, and the limit is {}",
                sql.size(), limits::kMaxStatementBytes);
  }
  require_valid_text(sql);

  SourceText source{sql, {}, on_progress};
  const std::unique_ptr<antlr4::TokenSource> lexer = make_lexer(source);
  antlr4::CommonTokenStream tokens(lexer.get());
  Parser parser(tokens, source);
  std::vector<ast::Statement> statements;
  for (Grammar::StatementContext* statement : parser.script()->statement()) {
    statements.push_back(build_statement(*statement, source));
    statements.back().outline = outline_of(*statement, tokens, source);
  }
  return statements;
}

}  // namespace winnow
