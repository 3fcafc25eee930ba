// COPY FROM STDIN and COPY TO STDOUT.

#include <algorithm>
#include <utility>

#include "planner/binder/binder.h"
#include "planner/binder/names.h"
#include "planner/binder/stored_sql.h"
#include "planner/statements/target_columns.h"
#include "server/copy/loader.h"
#include "server/copy/options.h"
#include "server/session/statement_runner.h"

namespace winnow {
namespace {

std::shared_ptr<const TableSchema> resolve_copied_table(const ast::Copy& copy,
                                                        const BindContext& context) {
  const bool is_system_view = is_in_system_schema(copy.table);
  auto schema = is_system_view ? nullptr : resolve_table(copy.table, context)->schema;
  if (is_system_view || schema->view) {
    throw Error(sqlstate::kWrongObjectType, "cannot copy {} view {}", copy.is_from ? "to" : "from",
                spell_qualified(copy.table))
        .at(copy.table.front().offset)
        .with_hint(copy.is_from ? "" : "Try COPY (SELECT ...) TO STDOUT.");
  }
  return schema;
}

/// The table that a COPY names, and the columns of it that are copied.
struct CopiedTable {
  CopiedTable(const ast::Copy& copy, BindContext& context)
      : schema(resolve_copied_table(copy, context)) {
    const size_t count = copy.columns.empty() ? schema->columns.size() : copy.columns.size();
    positions = find_insert_targets(copy.columns, count, *schema);
    for (const size_t position : positions) {
      const ColumnSchema& column = schema->columns[position];
      columns.push_back(context.make_variable(column.type, column.name));
    }
  }

  std::shared_ptr<const TableSchema> schema;
  std::vector<size_t> positions;
  std::vector<Variable> columns;
};

ast::Query select_columns(std::span<const Variable> columns, const ast::QualifiedName& table) {
  ast::Query query;
  ast::Select& select = query.body.emplace<ast::Select>();
  select.from.emplace_back().source = ast::TableName{table};
  for (const Variable& column : columns) {
    ast::Expression& reference = select.items.emplace_back().expression.emplace();
    reference.kind = ast::Expression::Kind::kColumn;
    reference.name = {{.text = column.name, .quoted = true}};
  }
  return query;
}

Expressions bind_missing_columns(const CopiedTable& table, BindContext& context) {
  Expressions defaults(table.schema->columns.size());
  for (size_t position = 0; position < defaults.size(); ++position) {
    if (std::ranges::count(table.positions, position) == 0) {
      defaults[position] = bind_default(table.schema->columns[position], context);
    }
  }
  return defaults;
}

}  // namespace

void StatementRunner::prepare(const ast::Copy& copy, BindContext& context) {
  if (!session_.copy_allowed_) {
    throw not_supported("COPY over HTTP")
        .with_hint(
            "Send rows to /ingest/TABLE, and read them with /query?format=csv. "
            "COPY works on the PostgreSQL port.");
  }
  copy.is_from ? prepare_copy_from(copy, context) : prepare_copy_to(copy, context);
  completion_.command = "COPY";
}

void StatementRunner::prepare_copy_from(const ast::Copy& copy, BindContext& context) {
  const CopiedTable table(copy, context);
  copy_layout_ = copy::read_options(copy, table.columns, table.schema.get());
  copy::Target target{table.schema, table.positions, bind_missing_columns(table, context)};

  produce_ = [this, target = std::move(target)]() -> std::optional<Batch> {
    if (loader_) {
      add_rows(target.table, loader_->finish());
      return std::nullopt;
    }
    require_writable();
    loader_ = std::make_unique<copy::Loader>(*copy_layout_, target, functions_,
                                             session_.settings().values().batch_rows,
                                             make_writer(target.table));
    return Batch();
  };
}

void StatementRunner::prepare_copy_to(const ast::Copy& copy, BindContext& context) {
  if (copy.query) {
    prepare(*copy.query, context);
    std::vector<Variable> columns;
    for (const ResultColumn& column : *columns_) {
      columns.push_back(context.make_variable(column.type, column.name));
    }
    copy_layout_ = copy::read_options(copy, columns, nullptr);
  } else {
    const CopiedTable table(copy, context);
    copy_layout_ = copy::read_options(copy, table.columns, table.schema.get());
    prepare(select_columns(table.columns, copy.table), context);
  }
  columns_.reset();
}

}  // namespace winnow
