#pragma once

#include <memory>
#include <string>

#include "core/error.h"
#include "parser/ast.h"
#include "planner/binder/bind_context.h"
#include "storage/snapshot.h"

/// What the names of tables refer to.
namespace winnow {

/// Whether it is system, pg_catalog or information_schema, whose tables the server makes.
bool is_system_schema(std::string_view schema);
bool is_in_system_schema(const ast::QualifiedName& name);
/// What `name` stands for in one of those schemas, unless it is for the schema public to have.
std::optional<plan::SystemView> resolve_system_view(const ast::QualifiedName& name,
                                                    const BindContext& context);
/// The table's own name. Throws unless its schema, if it gives one, is public.
const std::string& table_name_of(const ast::QualifiedName& name);
std::shared_ptr<const Table> resolve_table(const ast::QualifiedName& name,
                                           const BindContext& context);
/// For a statement that takes no view, and no table of the system.
std::shared_ptr<const Table> resolve_base_table(const ast::QualifiedName& name,
                                                const Snapshot& snapshot);
/// 42809, for a view where a table is wanted, or the reverse.
Error wrong_kind(const TableSchema& relation);
/// 2BP01. `what` is such as `table "logs"`.
Error still_needed(std::string_view what, const TableSchema& view);
/// 42P01.
Error no_such_table(const ast::QualifiedName& name);

/// With its parts joined by dots, and in quotes, for a message.
std::string spell_qualified(const ast::QualifiedName& name);

}  // namespace winnow
