#pragma once

#include <memory>

#include "parser/ast.h"
#include "planner/binder/bind_context.h"
#include "planner/plan.h"

/// Turns statements into plans, as they were written: the optimiser improves them afterwards.
namespace winnow {

/// The plan's outputs are the result's columns, under their names.
PlanNode bind_select(const ast::Select& select, BindContext& context);

struct BoundInsert {
  std::shared_ptr<const TableSchema> table;
  PlanNode rows;  ///< With all the table's columns, in its order.
};

BoundInsert bind_insert(const ast::Insert& insert, BindContext& context);

TableDefinition bind_create_table(const ast::CreateTable& create);

}  // namespace winnow
