#pragma once

#include <memory>

#include "parser/ast.h"
#include "planner/binder/bind_context.h"
#include "planner/plan.h"

/// Turns statements into plans, as they were written: the optimiser improves them afterwards.
namespace winnow {

/// The main query's columns are the result's, under their names.
Plan bind_select(const ast::Query& query, BindContext& context);

struct BoundInsert {
  std::shared_ptr<const TableSchema> table;
  Plan rows;  ///< With all the table's columns, in its order.
};

BoundInsert bind_insert(const ast::Insert& insert, BindContext& context);

TableDefinition bind_create_table(const ast::CreateTable& create);

}  // namespace winnow
