#include "parser/parser.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "core/types/number.h"
#include "parser/antlr/nodes.h"
#include "parser/antlr/query_builder.h"
#include "parser/literals.h"
#include "parser/refusals.h"

namespace winnow {
namespace {

class StatementBuilder {
 public:
  explicit StatementBuilder(SourceText& source) : parts_(source), queries_(parts_) {}

  ast::Statement build(Grammar::StatementContext& tree) {
    auto& body = dynamic_cast<antlr4::ParserRuleContext&>(*tree.children.front());
    switch (body.getRuleIndex()) {
      case Grammar::RuleAnyQuery:
        return {queries_.build(*tree.anyQuery())};
      case Grammar::RuleExplain:
        return {build(*tree.explain())};
      case Grammar::RuleInsert:
        return {build(*tree.insert())};
      case Grammar::RuleCreateTable:
        return {build(*tree.createTable())};
      case Grammar::RuleDropTable:
        return {build(*tree.dropTable())};
      case Grammar::RuleSet:
        return {build(*tree.set())};
      case Grammar::RuleResetSetting:
        return {ast::Set{setting_of(*tree.resetSetting()), std::nullopt, true}};
      case Grammar::RuleShow:
        return {
            ast::Show{tree.show()->LEVEL() ? "transaction_isolation" : setting_of(*tree.show())}};
      case Grammar::RuleBegin:
        return {build(*tree.begin())};
      case Grammar::RuleCommit:
        return {ast::Commit{}};
      case Grammar::RuleRollback:
        return {ast::Rollback{}};
      case Grammar::RuleDeallocate: {
        const auto* name = tree.deallocate()->identifier();
        return {ast::Deallocate{name ? std::optional(parts_.name_of(*name).text) : std::nullopt}};
      }
      default:
        WINNOW_UNREACHABLE();
    }
  }

 private:
  ast::Explain build(Grammar::ExplainContext& tree) {
    if (tree.insert()) {
      throw not_supported("EXPLAIN of an INSERT").at(tree.insert()->start->getStartIndex());
    }
    ast::Explain explain{queries_.build(*tree.query()), tree.ANALYZE() != nullptr};
    for (Grammar::ExplainOptionContext* option : tree.explainOption()) {
      const ast::Name name = parts_.name_of(*option->label());
      const std::string value = option->optionValue() ? build(*option->optionValue()) : "on";
      const std::optional<bool> enabled = try_parse_boolean(value);
      if (name.text == "analyze" && enabled) {
        explain.analyze = *enabled;
      } else if (name.text == "format" ? value != "text" : enabled.value_or(true)) {
        throw not_supported("the EXPLAIN option " + quote_for_message(name.text)).at(name.offset);
      }
    }
    return explain;
  }

  ast::Insert build(Grammar::InsertContext& tree) {
    ast::Insert insert{parts_.build(*tree.qualifiedName()), parts_.build_names(tree.names()), {}};
    if (tree.anyQuery()) {
      insert.rows = queries_.build(*tree.anyQuery());
    } else {
      insert.rows.body.emplace<ast::Values>().rows.emplace_back();
    }
    return insert;
  }

  ast::CreateTable build(Grammar::CreateTableContext& tree) {
    ast::CreateTable create{parts_.build(*tree.qualifiedName()), tree.EXISTS() != nullptr, {}, {}};
    for (Grammar::ColumnDefinitionContext* definition : tree.columnDefinition()) {
      ast::ColumnDefinition column{parts_.name_of(*definition),
                                   parts_.build(*definition->typeName())};
      for (Grammar::ColumnConstraintContext* constraint : definition->columnConstraint()) {
        if (constraint->NOT()) {
          (constraint->INDEXED() ? column.not_indexed : column.not_null) = true;
        }
      }
      create.columns.push_back(std::move(column));
    }
    for (Grammar::TableOptionContext* option : tree.tableOption()) {
      create.options.push_back({parts_.name_of(*option), build(*option->optionValue())});
    }
    return create;
  }

  ast::DropTable build(Grammar::DropTableContext& tree) {
    ast::DropTable drop{{}, tree.EXISTS() != nullptr};
    for (Grammar::QualifiedNameContext* name : tree.qualifiedName()) {
      drop.names.push_back(parts_.build(*name));
    }
    return drop;
  }

  ast::Set build(Grammar::SetContext& tree) {
    ast::Set set{setting_of(tree), std::nullopt};
    for (Grammar::OptionValueContext* value : tree.optionValue()) {
      set.value = (set.value ? *set.value + ", " : "") + build(*value);
    }
    if (tree.ZONE() && set.value == "local") {
      set.value.reset();
    }
    return set;
  }

  static ast::Begin build(Grammar::BeginContext& tree) {
    ast::Begin begin;
    begin.is_start_transaction = tree.START() != nullptr;
    for (Grammar::TransactionModeContext* mode : tree.transactionMode()) {
      if (mode->SERIALIZABLE()) {
        throw not_supported("the isolation level SERIALIZABLE").at(mode->start->getStartIndex());
      }
      if (mode->ISOLATION()) {
        begin.repeatable_read = mode->REPEATABLE() != nullptr;
      } else {
        begin.read_only = mode->ONLY() != nullptr;
      }
    }
    return begin;
  }

  std::string build(Grammar::OptionValueContext& tree) const {
    if (tree.STRING()) {
      return decode_string(parts_.text_of(*tree.start));
    }
    if (tree.NUMBER()) {
      return fmt::format("{}{}", tree.minus ? "-" : "", parts_.text_of(*tree.stop));
    }
    return parts_.name_of(tree).text;
  }

  /// For SET, RESET and SHOW. Nothing stands for ALL.
  template <typename Context>
  std::optional<std::string> setting_of(Context& tree) const {
    Grammar::SettingNameContext* setting = tree.settingName();
    if (!setting) {
      return tree.ZONE() ? std::optional("timezone") : std::nullopt;
    }
    std::string name = parts_.name_of(*setting).text;
    for (const Grammar::LabelContext* label : setting->label()) {
      name += '.' + parts_.name_of(*label).text;
    }
    return name;
  }

  ExpressionBuilder parts_;
  QueryBuilder queries_;
};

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

}  // namespace

std::vector<ast::Statement> parse_sql(std::string_view sql) {
  if (sql.size() > limits::kMaxStatementBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "the statement has {} bytes, and the limit is {}",
                sql.size(), limits::kMaxStatementBytes);
  }
  require_valid_text(sql);

  SourceText source{sql, {}};
  const std::unique_ptr<antlr4::TokenSource> lexer = make_lexer(source);
  antlr4::CommonTokenStream tokens(lexer.get());
  Parser parser(tokens, source);
  StatementBuilder builder(source);
  std::vector<ast::Statement> statements;
  for (Grammar::StatementContext* statement : parser.script()->statement()) {
    statements.push_back(builder.build(*statement));
  }
  return statements;
}

}  // namespace winnow
