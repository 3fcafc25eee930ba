#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "functions/expression/expression.h"
#include "parser/query_ast.h"

/// What the names of columns refer to.
namespace winnow {

class ExpressionBinder;
struct CommonTable;

/// The position of the column that `name` means: the one spelt the same or, if it is unquoted, the
/// one that differs only in case, since loaded files bring names like TraceID. Throws 42702 if
/// there are several.
std::optional<size_t> find_column(const ast::Name& name, std::span<const Variable> columns);

/// Columns under the names that they have here, which may be aliases.
struct Columns {
  std::vector<Variable> listed;  ///< What a star stands for.
  std::vector<Variable> hidden = {};
};

/// What some items of FROM give a query.
struct Names {
  struct Table {
    std::string name;
    Columns columns;
  };

  std::vector<Table> tables;
  Columns unqualified;

  /// Puts `other` after these. Throws 42712 if the two have a table's name in common.
  void add(Names other);
  bool defines(uint32_t variable) const;
  /// Such as "logs.ts", for a message.
  std::string spell(uint32_t variable) const;
};

/// One level of a statement. A name that it lacks is sought in the levels around it.
struct Scope {
  const Scope* outer = nullptr;
  Names names = {};
  std::span<CommonTable* const> common_tables = {};
  /// Set on the level between a subquery and the expression that holds it.
  ExpressionBinder* host = nullptr;

  /// Null if there is none.
  const Variable* find(const ast::QualifiedName& name) const;
  const Variable& resolve(const ast::QualifiedName& name) const;
  const Names::Table& resolve_table(const ast::Name& qualifier) const;
};

}  // namespace winnow
