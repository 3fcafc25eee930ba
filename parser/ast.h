#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "parser/query_ast.h"

/// Statements as they were written.
namespace winnow::ast {

struct Explain {
  Query query;
  bool analyze = false;
};

struct Insert {
  QualifiedName table;
  std::vector<Name> columns;
  Query rows;  ///< DEFAULT VALUES is VALUES with one empty row.
};

struct ColumnDefinition {
  Name name;
  TypeName type;
  bool not_null = false;
  bool not_indexed = false;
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

struct DropTable {
  std::vector<QualifiedName> names;
  bool if_exists = false;
};

/// SET, and RESET, which has no value.
struct Set {
  std::optional<std::string> name;   ///< Absent for ALL.
  std::optional<std::string> value;  ///< Absent for the default.
  bool is_reset = false;
};

struct Show {
  std::optional<std::string> name;  ///< Absent for ALL.
};

struct Begin {
  std::optional<bool> read_only;
  std::optional<bool> repeatable_read;
  bool is_start_transaction = false;
};

struct Commit {};
struct Rollback {};

struct Deallocate {
  std::optional<std::string> name;  ///< Absent for ALL.
};

struct Statement {
  std::variant<Query, Explain, Insert, CreateTable, DropTable, Set, Show, Begin, Commit, Rollback,
               Deallocate>
      body;
};

}  // namespace winnow::ast
