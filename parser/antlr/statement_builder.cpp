#include "parser/antlr/statement_builder.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/numeric/number.h"
#include "core/text.h"
#include "parser/antlr/cursor_builder.h"
#include "parser/antlr/nodes.h"
#include "parser/antlr/query_builder.h"
#include "parser/antlr/row_change_builder.h"
#include "parser/literals.h"

namespace winnow {
namespace {

class StatementBuilder {
 public:
  explicit StatementBuilder(SourceText& source)
      : sql_(source.sql), parts_(source), queries_(parts_) {}

  ast::Statement build(Grammar::StatementContext& tree) {
    auto& body = dynamic_cast<antlr4::ParserRuleContext&>(*tree.children.front());
    switch (body.getRuleIndex()) {
      case Grammar::RuleAnyQuery:
        return build(*tree.anyQuery());
      case Grammar::RuleExplain:
        return {build(*tree.explain())};
      case Grammar::RuleInsert:
        return {build(*tree.insert())};
      case Grammar::RuleRowChange:
        return {build(*tree.rowChange())};
      case Grammar::RuleCopy:
        return {build(*tree.copy())};
      case Grammar::RuleCreateTable:
        return build(*tree.createTable());
      case Grammar::RuleCreateView:
        return {build(*tree.createView())};
      case Grammar::RuleAlterTable:
        return {build(*tree.alterTable())};
      case Grammar::RuleTruncate:
        return {ast::Truncate{build(tree.truncate()->qualifiedName())}};
      case Grammar::RuleDrop:
        return {build(*tree.drop())};
      case Grammar::RuleVacuum:
        return {build(*tree.vacuum())};
      case Grammar::RuleOptimize:
        return {ast::Optimize{build(tree.optimize()->qualifiedName())}};
      case Grammar::RuleSetTransaction:
        return {build(*tree.setTransaction())};
      case Grammar::RuleSet:
        return {build(*tree.set())};
      case Grammar::RuleResetSetting:
        return {ast::Set{setting_of(*tree.resetSetting()), std::nullopt, true}};
      case Grammar::RuleShow:
        return {
            ast::Show{tree.show()->LEVEL() ? "transaction_isolation" : setting_of(*tree.show())}};
      case Grammar::RuleBegin:
        return {
            ast::Begin{build(tree.begin()->transactionMode()), tree.begin()->START() != nullptr}};
      case Grammar::RuleCommit:
        return {ast::Commit{}};
      case Grammar::RuleRollback:
        return {ast::Rollback{optional_name(tree.rollback()->identifier())}};
      case Grammar::RuleSavepoint:
        return {ast::Savepoint{parts_.name_of(*tree.savepoint()->identifier()).text}};
      case Grammar::RuleRelease:
        return {ast::Release{parts_.name_of(*tree.release()->identifier()).text}};
      case Grammar::RulePrepare:
        return {build(*tree.prepare())};
      case Grammar::RuleExecute:
        return {build(*tree.execute())};
      case Grammar::RuleDeallocate:
        return {ast::Deallocate{optional_name(tree.deallocate()->identifier())}};
      case Grammar::RuleDiscard:
        return {build(*tree.discard())};
      case Grammar::RuleDeclare:
        return {build_declare(*tree.declare(), parts_, queries_)};
      case Grammar::RuleFetch:
        return {build_fetch(*tree.fetch(), parts_)};
      case Grammar::RuleClose:
        return {ast::CloseCursor{optional_name(tree.close()->identifier())}};
      default:
        WINNOW_UNREACHABLE();
    }
  }

 private:
  /// A query, or WITH and a change. The rows of an INSERT then take the WITH.
  ast::Statement build(Grammar::AnyQueryContext& tree) {
    Grammar::QueryContext* query = tree.query();
    if (query && query->rowChange()) {
      return {build(*query->rowChange(), query->with())};
    }
    if (!query || !query->insert()) {
      return {queries_.build(tree)};
    }
    ast::Insert insert = build(*query->insert());
    if (std::holds_alternative<ast::Values>(insert.rows.body) || !insert.rows.with.empty()) {
      throw not_supported("WITH before an INSERT that has VALUES or a WITH of its own")
          .at(offset_of(tree));
    }
    queries_.add_with(*query->with(), insert.rows);
    return {std::move(insert)};
  }

  ast::RowChange build(Grammar::RowChangeContext& tree, Grammar::WithContext* with = nullptr) {
    return build_row_change(tree, with, parts_, queries_);
  }

  /// None of the options that it takes makes a difference.
  ast::Vacuum build(Grammar::VacuumContext& tree) const {
    for (Grammar::CommandOptionContext* option : tree.commandOption()) {
      const ast::Name name = parts_.name_of(*option->label());
      if (name.text != "full" && name.text != "freeze" && name.text != "verbose" &&
          name.text != "analyze") {
        throw not_supported("the VACUUM option " + quote_for_message(name.text)).at(name.offset);
      }
    }
    return {build(tree.qualifiedName())};
  }

  ast::Explain build(Grammar::ExplainContext& tree) {
    if (tree.insert()) {
      throw not_supported("EXPLAIN of an INSERT").at(tree.insert()->start->getStartIndex());
    }
    ast::Explain explain{{}, tree.ANALYZE() != nullptr};
    if (tree.execute()) {
      explain.subject = build(*tree.execute());
    } else if (tree.rowChange()) {
      explain.subject = build(*tree.rowChange());
    } else if (tree.query()->rowChange()) {
      explain.subject = build(*tree.query()->rowChange(), tree.query()->with());
    } else {
      explain.subject = queries_.build(*tree.query());
    }
    for (Grammar::CommandOptionContext* option : tree.commandOption()) {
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

  ast::Copy build(Grammar::CopyContext& tree) {
    if (tree.STRING()) {
      throw not_supported(tree.PROGRAM() ? "COPY with a program" : "COPY with a file on the server")
          .at(tree.STRING()->getSymbol()->getStartIndex())
          .with_hint("Use STDIN or STDOUT, as psql's \\copy does for the client's files.");
    }
    if (tree.WHERE()) {
      throw not_supported("WHERE in COPY")
          .at(tree.WHERE()->getSymbol()->getStartIndex())
          .with_hint("Filter the rows before \\copy sends them, or DELETE the others afterwards.");
    }

    ast::Copy copy;
    copy.is_from = tree.FROM() != nullptr;
    if (tree.anyQuery()) {
      copy.query = queries_.build(*tree.anyQuery());
    } else {
      copy.table = parts_.build(*tree.qualifiedName());
      copy.columns = parts_.build_names(tree.names());
    }
    for (Grammar::CopyOptionContext* option : tree.copyOption()) {
      copy.options.push_back(build(*option));
    }
    for (Grammar::OldCopyOptionContext* option : tree.oldCopyOption()) {
      copy.options.push_back(build(*option));
    }
    return copy;
  }

  ast::CopyOption build(Grammar::CopyOptionContext& tree) const {
    return {parts_.name_of(*tree.label()),
            tree.optionValue() ? std::optional(build(*tree.optionValue())) : std::nullopt,
            parts_.build_names(tree.names()), tree.star != nullptr};
  }

  ast::CopyOption build(Grammar::OldCopyOptionContext& tree) const {
    ast::CopyOption option{.name = parts_.name_of(tree), .is_star = tree.star != nullptr};
    if (tree.BINARY() || tree.CSV()) {
      option.value = std::exchange(option.name.text, "format");
    } else if (tree.STRING()) {
      option.value = decode_string(parts_.text_of(*tree.stop));
    } else if (tree.QUOTE()) {
      option.name.text = "force_quote";
    } else if (tree.FORCE()) {
      option.name.text = tree.NOT() ? "force_not_null" : "force_null";
    }
    for (const Grammar::IdentifierContext* column : tree.identifier()) {
      option.columns.push_back(parts_.name_of(*column));
    }
    return option;
  }

  ast::Statement build(Grammar::CreateTableContext& tree) {
    ast::CreateTable create{parts_.build(*tree.qualifiedName()), tree.EXISTS() != nullptr, {}, {}};
    for (Grammar::ColumnDefinitionContext* definition : tree.columnDefinition()) {
      create.columns.push_back(build(*definition));
    }
    add_options(tree.tableOptions(), create.options);
    if (!tree.anyQuery()) {
      return {std::move(create)};
    }
    return {ast::CreateTableAs{std::move(create), parts_.build_names(tree.names()),
                               queries_.build(*tree.anyQuery()), tree.NO() == nullptr}};
  }

  /// `tree` may be absent.
  void add_options(Grammar::TableOptionsContext* tree, std::vector<ast::Option>& options) const {
    if (tree) {
      for (Grammar::TableOptionContext* option : tree->tableOption()) {
        options.push_back({parts_.name_of(*option), build(*option->optionValue())});
      }
    }
  }

  ast::ColumnDefinition build(Grammar::ColumnDefinitionContext& tree) {
    ast::ColumnDefinition column{parts_.name_of(tree), parts_.build(*tree.typeName())};
    bool is_nullable = false;
    for (Grammar::ColumnConstraintContext* constraint : tree.columnConstraint()) {
      const bool repeats_default = constraint->DEFAULT() && column.default_value;
      if (constraint->DEFAULT()) {
        column.default_value = with_text(*constraint->expression());
      } else if (constraint->INDEXED()) {
        column.not_indexed = true;
      } else {
        (constraint->NOT() ? column.not_null : is_nullable) = true;
      }
      if (repeats_default || (is_nullable && column.not_null)) {
        throw Error(sqlstate::kSyntaxError, "conflicting {} declarations for column {}",
                    repeats_default ? "DEFAULT" : "NULL/NOT NULL",
                    quote_for_message(column.name.text))
            .at(offset_of(*constraint));
      }
    }
    return column;
  }

  ast::CreateView build(Grammar::CreateViewContext& tree) {
    ast::CreateView create{parts_.build(*tree.qualifiedName()),
                           tree.REPLACE() != nullptr,
                           parts_.build_names(tree.names()),
                           {},
                           text_of(*tree.anyQuery())};
    create.height = parts_.measure(offset_of(tree), 1,
                                   [&] { create.query = queries_.build(*tree.anyQuery()); });
    return create;
  }

  ast::AlterTable build(Grammar::AlterTableContext& tree) {
    ast::AlterTable alter{
        parts_.build(*tree.qualifiedName()), tree.VIEW() != nullptr, tree.EXISTS() != nullptr, {}};
    for (Grammar::AlterationContext* alteration : tree.alteration()) {
      add_options(alteration->tableOptions(), alter.set_options);
      std::ranges::move(parts_.build_names(alteration->names()),
                        std::back_inserter(alter.reset_options));
      if (!alteration->tableOptions() && !alteration->names()) {
        alter.alterations.push_back(build(*alteration));
      }
    }
    if (const Grammar::RenameContext* rename = tree.rename()) {
      ast::Alteration& alteration = alter.alterations.emplace_back();
      alteration.kind = ast::Alteration::Kind::kRenameTable;
      alteration.new_name = parts_.name_of(*rename->name);
      if (rename->column) {
        alteration.kind = ast::Alteration::Kind::kRenameColumn;
        alteration.column.name = parts_.name_of(*rename->column);
      }
    }
    return alter;
  }

  ast::Alteration build(Grammar::AlterationContext& tree) {
    using AlterationKind = ast::Alteration::Kind;
    ast::Alteration alteration;
    alteration.may_skip = tree.EXISTS() != nullptr;
    alteration.cascade = tree.CASCADE() != nullptr;
    if (tree.ADD()) {
      alteration.column = build(*tree.columnDefinition());
      return alteration;
    }

    alteration.column.name = parts_.name_of(*tree.identifier());
    if (!tree.ALTER()) {
      alteration.kind = AlterationKind::kDrop;
    } else if (tree.TYPE()) {
      alteration.kind = AlterationKind::kRetype;
      alteration.column.type = parts_.build(*tree.typeName());
      alteration.conversion = parts_.build_optional(tree.expression());
    } else if (tree.expression()) {
      alteration.kind = AlterationKind::kSetDefault;
      alteration.column.default_value = with_text(*tree.expression());
    } else if (tree.DEFAULT()) {
      alteration.kind = AlterationKind::kDropDefault;
    } else {
      alteration.kind = tree.SET() ? AlterationKind::kSetNotNull : AlterationKind::kDropNotNull;
    }
    return alteration;
  }

  ast::Drop build(Grammar::DropContext& tree) const {
    return {build(tree.qualifiedName()), tree.VIEW() != nullptr, tree.EXISTS() != nullptr,
            tree.CASCADE() != nullptr};
  }

  std::vector<ast::QualifiedName> build(
      const std::vector<Grammar::QualifiedNameContext*>& trees) const {
    std::vector<ast::QualifiedName> names;
    names.reserve(trees.size());
    for (Grammar::QualifiedNameContext* name : trees) {
      names.push_back(parts_.build(*name));
    }
    return names;
  }

  ast::Prepare build(Grammar::PrepareContext& tree) {
    ast::Prepare prepare{parts_.name_of(*tree.identifier()).text, {}, nullptr};
    for (Grammar::TypeNameContext* type : tree.typeName()) {
      prepare.types.push_back(parts_.build(*type));
    }
    prepare.statement = std::make_shared<ast::Statement>(
        tree.insert()      ? ast::Statement{build(*tree.insert())}
        : tree.rowChange() ? ast::Statement{build(*tree.rowChange())}
                           : build(*tree.anyQuery()));
    return prepare;
  }

  ast::Execute build(Grammar::ExecuteContext& tree) {
    return {parts_.name_of(*tree.identifier()).text, parts_.build_list(tree.expressions())};
  }

  ast::Set build(Grammar::SetContext& tree) {
    ast::Set set{
        .name = setting_of(tree), .value = std::nullopt, .is_local = tree.LOCAL() != nullptr};
    for (Grammar::OptionValueContext* value : tree.optionValue()) {
      set.value = (set.value ? *set.value + ", " : "") + build(*value);
    }
    if (tree.ZONE() && set.value == "local") {
      set.value.reset();
    }
    return set;
  }

  ast::Discard build(Grammar::DiscardContext& tree) const {
    if (tree.UNLISTEN()) {
      return {"UNLISTEN"};
    }
    const std::string what = to_upper(parts_.text_of(*tree.stop));
    if (what != "ALL" && what != "PLANS" && what != "SEQUENCES" && what != "TEMP" &&
        what != "TEMPORARY") {
      throw syntax_error_at(*tree.stop);
    }
    return {"DISCARD " + (what == "TEMPORARY" ? "TEMP" : what)};
  }

  /// For a word that the grammar takes as any name.
  Error syntax_error_at(const antlr4::Token& word) const {
    return Error(sqlstate::kSyntaxError, "syntax error at or near {}",
                 quote_for_message(parts_.text_of(word)))
        .at(word.getStartIndex());
  }

  ast::SetTransaction build(Grammar::SetTransactionContext& tree) const {
    ast::SetTransaction modes = build(tree.transactionMode());
    if (tree.STRING()) {
      if (const antlr4::Token& word = *tree.identifier()->start;
          to_upper(parts_.text_of(word)) != "SNAPSHOT") {
        throw syntax_error_at(word);
      }
      modes.snapshot = decode_string(parts_.text_of(*tree.stop));
    }
    modes.is_for_session = tree.SESSION() != nullptr;
    return modes;
  }

  static ast::SetTransaction build(const std::vector<Grammar::TransactionModeContext*>& trees) {
    ast::SetTransaction modes;
    for (Grammar::TransactionModeContext* mode : trees) {
      if (mode->SERIALIZABLE()) {
        throw not_supported("the isolation level SERIALIZABLE").at(mode->start->getStartIndex());
      }
      if (mode->ISOLATION()) {
        modes.repeatable_read = mode->REPEATABLE() != nullptr;
      } else {
        modes.read_only = mode->ONLY() != nullptr;
      }
    }
    return modes;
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

  std::string text_of(const antlr4::ParserRuleContext& tree) const {
    return std::string(
        sql_.substr(offset_of(tree), tree.stop->getStopIndex() + 1 - offset_of(tree)));
  }

  ast::WrittenExpression with_text(Grammar::ExpressionContext& tree) {
    return {parts_.build(tree), text_of(tree)};
  }

  std::optional<std::string> optional_name(const Grammar::IdentifierContext* tree) const {
    return tree ? std::optional(parts_.name_of(*tree).text) : std::nullopt;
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

  std::string_view sql_;
  ExpressionBuilder parts_;
  QueryBuilder queries_;
};

}  // namespace

ast::Statement build_statement(Grammar::StatementContext& tree, SourceText& source) {
  return StatementBuilder(source).build(tree);
}

}  // namespace winnow
