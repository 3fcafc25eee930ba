// CREATE TABLE and CREATE VIEW.

#include <algorithm>
#include <set>

#include "core/types/modifier.h"
#include "functions/casts.h"
#include "planner/binder/binder.h"
#include "planner/binder/names.h"
#include "planner/binder/query_binder.h"
#include "planner/binder/stored_sql.h"
#include "planner/column_trace.h"
#include "planner/statements/table_options.h"

namespace winnow {
namespace {

Plan bind_stored_select(const ast::Query& query, BindContext& context) {
  context.plan.main = bind_query(query, nullptr, context).settle(context);
  give_stored_types(context.plan.main, context);
  return std::move(context.plan);
}

/// The columns of the plan's result, the first of them under `names`.
std::vector<TableDefinition::Column> define_columns(Plan& plan, std::span<const ast::Name> names) {
  if (names.size() > plan.main.columns.size()) {
    throw Error(sqlstate::kSyntaxError, "too many column names were specified")
        .at(names[plan.main.columns.size()].offset);
  }
  const ColumnTrace trace(plan);
  std::vector<TableDefinition::Column> columns;
  columns.reserve(plan.main.columns.size());
  for (const Variable& column : plan.main.columns) {
    columns.push_back(
        {.name = columns.size() < names.size() ? names[columns.size()].text : column.name,
         .type = column.type,
         .modifier = trace.of(column.id).modifier});
  }
  return columns;
}

void mark_read_inputs(Plan& plan, ViewDefinition& view) {
  std::set<uint32_t> variables;
  std::vector<const plan::Scan*> scans;
  plan.for_each_written_query([&](Query& query) {
    for (const Variable& column : query.columns) {
      variables.insert(column.id);
    }
    query.root.for_each_node([&](PlanNode& node) {
      node.for_each_expression([&](const ExpressionPointer& expression) {
        for_each_column(*expression, [&](uint32_t variable) { variables.insert(variable); });
      });
      if (const auto* scan = node.as<plan::Scan>()) {
        scans.push_back(scan);
      }
    });
  });

  std::set<std::pair<TableId, ColumnId>> read;
  for (const plan::Scan* scan : scans) {
    for (const plan::Scan::Column& column : scan->columns) {
      if (variables.contains(column.variable.id)) {
        read.emplace(scan->table->schema->id, column.schema.id);
      }
    }
  }
  for (ViewDefinition::Input& input : view.inputs) {
    input.is_read = read.contains({input.table, input.column});
  }
}

/// Other views may read the old columns, so a new query can only add to them.
void require_same_columns(const TableSchema& before, const TableSchema& after) {
  if (after.columns.size() < before.columns.size()) {
    throw Error(sqlstate::kInvalidTableDefinition, "cannot drop columns from view");
  }
  for (size_t position = 0; position < before.columns.size(); ++position) {
    const ColumnSchema& old = before.columns[position];
    const ColumnSchema& column = after.columns[position];
    if (column.name != old.name) {
      throw Error(sqlstate::kInvalidTableDefinition, "cannot change name of view column {} to {}",
                  quote_for_message(old.name), quote_for_message(column.name));
    }
    if (column.type != old.type || column.modifier != old.modifier) {
      throw Error(sqlstate::kInvalidTableDefinition,
                  "cannot change data type of view column {} from {} to {}",
                  quote_for_message(old.name), declared_name(old.type, old.modifier),
                  declared_name(column.type, column.modifier));
    }
  }
}

}  // namespace

TableDefinition bind_create_table(const ast::CreateTable& create, BindContext& context) {
  TableDefinition table;
  table.name = table_name_of(create.name);
  for (const ast::ColumnDefinition& column : create.columns) {
    table.columns.push_back(define_column(column, context));
  }
  const TableOptions options = read_table_options(create.options);
  table.time_column = options.time_column;
  table.false_rate_pct = options.false_rate_pct;
  table.retention = options.retention;
  table.drifts = options.drift.value_or(false);
  table.deduplicates = options.deduplicate.value_or(false);
  return table;
}

BoundTableAs bind_create_table_as(const ast::CreateTableAs& create, BindContext& context) {
  BoundTableAs bound{bind_create_table(create.table, context),
                     bind_stored_select(create.query, context)};
  bound.table.columns = define_columns(bound.rows, create.columns);
  return bound;
}

TableSchema bind_create_view(const ast::CreateView& create, const TableSchema* replaced,
                             BindContext& context) {
  ViewDefinition view{store_sql(create.text, context), create.height, {}};
  context.new_view = &view;
  Plan plan = bind_stored_select(create.query, context);
  context.new_view = nullptr;
  mark_read_inputs(plan, view);

  TableDefinition definition;
  definition.name = table_name_of(create.name);
  definition.columns = define_columns(plan, create.columns);
  for (TableDefinition::Column& column : definition.columns) {
    column.not_indexed = true;
  }
  TableSchema schema = make_schema(definition);
  schema.time_column.reset();
  schema.view = std::move(view);
  if (replaced && !replaced->view) {
    throw wrong_kind(*replaced);
  }
  if (replaced) {
    require_same_columns(*replaced, schema);
  }
  return schema;
}

}  // namespace winnow
