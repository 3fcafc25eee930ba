#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "parser/ast.h"
#include "planner/binder/bind_context.h"
#include "planner/binder/scope.h"

/// The SQL that the catalog keeps, views and defaults, on its way in and on its way out.
namespace winnow {

/// `text`, with the circumstances in which the statement wrote it.
StoredSql store_sql(std::string text, const BindContext& context);

/// For a query whose result becomes a table or a view. Throws 0A000 for a type that none can have.
void give_stored_types(Query& query, BindContext& context);

struct Relation {
  PlanNode plan;
  Columns columns;
};

/// A scan of the table, or the query of the view, that `name` stands for.
Relation bind_relation(const ast::QualifiedName& name, BindContext& context);
Relation scan_table(std::shared_ptr<const Table> table, std::span<const ColumnSchema> columns,
                    BindContext& context);

/// For an expression outside any query, which may have no subquery. `clause` is for messages.
ExpressionPointer bind_plain(const ast::Expression& syntax, const Scope& scope,
                             std::string_view clause, BindContext& context);
/// Converts as INSERT does, or throws 42804.
ExpressionPointer assign(const ExpressionPointer& value, const ColumnSchema& column,
                         BindContext& context);

/// Checks that `written` can be the column's default. Gives nothing for a plain NULL.
std::optional<StoredSql> define_default(const ast::WrittenExpression& written,
                                        const ColumnSchema& column, BindContext& context);
TableDefinition::Column define_column(const ast::ColumnDefinition& syntax, BindContext& context);
/// NULL if the column has none.
ExpressionPointer bind_default(const ColumnSchema& column, BindContext& context);

}  // namespace winnow
