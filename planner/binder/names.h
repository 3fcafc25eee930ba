#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "functions/expression/expression.h"
#include "parser/ast.h"
#include "storage/snapshot.h"

/// What the names in a statement refer to.
namespace winnow {

inline constexpr std::string_view kSystemSchema = "system";

bool is_in_system_schema(const ast::QualifiedName& name);
/// The table's own name. Throws unless its schema, if it gives one, is public.
const std::string& table_name_of(const ast::QualifiedName& name);
std::shared_ptr<const Table> resolve_table(const ast::QualifiedName& name,
                                           const Snapshot& snapshot);
/// 42P01.
Error no_such_table(const ast::QualifiedName& name);

/// The position of the column that `name` means: the one spelt the same or, if it is unquoted, the
/// only one that differs in case, since loaded files bring names like TraceID.
std::optional<size_t> find_column(const ast::Name& name, std::span<const Variable> columns);

/// The columns that an expression may name.
struct Scope {
  std::string table_name;  ///< Or its alias.
  std::vector<Variable> columns;
  size_t visible_count = 0;  ///< Those after this many are left out of a star.

  const Variable& resolve(const ast::QualifiedName& name) const;
  void require_table(const ast::Name& qualifier) const;
};

}  // namespace winnow
