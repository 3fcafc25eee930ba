#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "parser/query_ast.h"

/// Statements as they were written.
namespace winnow::ast {

struct Statement;

struct Execute {
  std::string name;
  std::vector<Expression> arguments;
};

struct Assignment {
  std::vector<Name> columns;
  bool is_row = false;  ///< The columns are in brackets.
  Expression value;
};

/// What DELETE or UPDATE does to each row, or one WHEN of MERGE.
struct RowAction {
  enum class Kind : uint8_t { kNothing, kDelete, kUpdate, kInsert };

  Kind kind = Kind::kNothing;
  bool is_matched = true;
  std::optional<Expression> condition = std::nullopt;
  std::vector<Assignment> assignments = {};
  std::vector<Name> columns = {};  ///< This and the next are for an insert.
  std::vector<Expression> values = {};
  size_t offset = 0;
};

/// DELETE, UPDATE or MERGE.
struct RowChange {
  std::string command;
  std::vector<CommonTable> with;
  bool is_recursive = false;
  QualifiedName table;
  std::optional<Name> alias;
  std::vector<FromItem> sources;
  std::optional<Expression> condition;  ///< WHERE, or the ON of MERGE.
  std::vector<RowAction> actions;

  bool is_merge() const { return command == "MERGE"; }
};

struct Explain {
  std::variant<Query, RowChange, Execute> subject;
  bool analyze = false;
};

struct Insert {
  QualifiedName table;
  std::vector<Name> columns;
  Query rows;  ///< DEFAULT VALUES is VALUES with one empty row.
};

/// The old syntax is put in terms of the new: CSV is the option "format" with the value "csv".
struct CopyOption {
  Name name;
  // At most one of these three.
  std::optional<std::string> value = std::nullopt;
  std::vector<Name> columns = {};
  bool is_star = false;
};

/// COPY FROM STDIN, or COPY TO STDOUT.
struct Copy {
  bool is_from = false;
  std::optional<Query> query;  ///< In place of the table and its columns.
  QualifiedName table;
  std::vector<Name> columns;
  std::vector<CopyOption> options;
};

/// An expression with its text, which is what the catalog keeps.
struct WrittenExpression {
  Expression syntax;
  std::string text;
};

struct ColumnDefinition {
  Name name;
  TypeName type = {};
  bool not_null = false;
  bool not_indexed = false;
  std::optional<WrittenExpression> default_value = std::nullopt;
};

struct Option {
  Name name;
  std::string value;
};

struct CreateTable {
  QualifiedName name;
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns;
  std::vector<Option> options;
};

struct CreateTableAs {
  CreateTable table;  ///< Without columns.
  std::vector<Name> columns;
  Query query;
  bool with_data = true;
};

struct CreateView {
  QualifiedName name;
  bool or_replace = false;
  std::vector<Name> columns;
  Query query;
  std::string text;     ///< Of the query.
  uint32_t height = 0;  ///< How deeply the query nests.
};

struct Alteration {
  /// In the order in which PostgreSQL carries them out, whatever the order in the statement.
  enum class Kind : uint8_t {
    kDrop,  ///< The first three go together.
    kDropDefault,
    kDropNotNull,
    kRetype,
    kAdd,
    kSetNotNull,
    kSetDefault,
    kRenameColumn,
    kRenameTable,
  };

  Kind kind = Kind::kAdd;
  ColumnDefinition column;  ///< Its name, and whatever else of it is new.
  bool may_skip = false;    ///< IF EXISTS, or IF NOT EXISTS.
  bool cascade = false;
  std::optional<Expression> conversion;  ///< USING.
  Name new_name;
};

struct AlterTable {
  QualifiedName name;
  bool is_view = false;
  bool if_exists = false;
  std::vector<Alteration> alterations;
  std::vector<Option> set_options = {};
  std::vector<Name> reset_options = {};
};

struct Truncate {
  std::vector<QualifiedName> names;
};

struct Drop {
  std::vector<QualifiedName> names;
  bool is_view = false;
  bool if_exists = false;
  bool cascade = false;
};

/// For both, no names stand for all the tables.
struct Vacuum {
  std::vector<QualifiedName> names;
};

struct Optimize {
  std::vector<QualifiedName> names;
};

/// SET, and RESET, which has no value.
struct Set {
  std::optional<std::string> name;   ///< Absent for ALL.
  std::optional<std::string> value;  ///< Absent for the default.
  bool is_reset = false;
  bool is_local = false;
};

struct Show {
  std::optional<std::string> name;  ///< Absent for ALL.
};

struct SetTransaction {
  std::optional<bool> read_only;
  std::optional<bool> repeatable_read;
  bool is_for_session = false;  ///< It gives the modes of later transactions.
  std::optional<std::string> snapshot =
      std::nullopt;  ///< The name of one to take, in place of modes.
};

struct Begin {
  SetTransaction modes;
  bool is_start_transaction = false;
};

struct Commit {};

struct Rollback {
  std::optional<std::string> savepoint;
};

struct Savepoint {
  std::string name;
};

struct Release {
  std::string savepoint;
};

struct Prepare {
  std::string name;
  std::vector<TypeName> types;
  std::shared_ptr<const Statement> statement;
};

struct Deallocate {
  std::optional<std::string> name;  ///< Absent for ALL.
};

/// DISCARD, and UNLISTEN. Of what they drop, a session has only what DISCARD ALL adds.
struct Discard {
  std::string command;
};

struct DeclareCursor {
  std::string name;
  std::shared_ptr<const Statement> query;
  bool is_binary = false;
  bool is_held = false;  ///< It outlives its transaction.
  bool is_no_scroll = false;
};

/// FETCH, or MOVE.
struct Fetch {
  enum class Kind : uint8_t {
    kForward,   ///< The next `count` rows.
    kRelative,  ///< The one that is so many on.
    kAbsolute,  ///< The one with that number, from 1.
  };
  static constexpr int64_t kAll = INT64_MAX;

  std::string cursor;
  Kind kind = Kind::kForward;
  int64_t count = 1;
  bool is_move = false;
};

struct CloseCursor {
  std::optional<std::string> name;  ///< Absent for ALL.
};

struct Statement {
  std::variant<Query, Explain, Insert, RowChange, Copy, CreateTable, CreateTableAs, CreateView,
               AlterTable, Truncate, Drop, Vacuum, Optimize, Set, Show, SetTransaction, Begin,
               Commit, Rollback, Savepoint, Release, Prepare, Execute, Deallocate, Discard,
               DeclareCursor, Fetch, CloseCursor>
      body;
  /// The start of its text, with no comment and a `?` for each literal, and so fit for a log.
  std::string outline = {};
};

}  // namespace winnow::ast
