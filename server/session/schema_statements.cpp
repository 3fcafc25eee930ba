// The statements that make, change and remove tables and views. But for CREATE TABLE AS, which may
// have parameters, each is bound when it runs, against the very snapshot that it changes.

#include <algorithm>

#include "executor/table_writer.h"
#include "planner/binder/binder.h"
#include "planner/binder/names.h"
#include "server/access/rights.h"
#include "server/session/statement_runner.h"

namespace winnow {
namespace {

std::string_view kind_of(bool is_view) {
  return is_view ? "view" : "table";
}

/// Null if there is none. A schema that does not exist is an error, unless IF EXISTS excuses it.
std::shared_ptr<const Table> find_target(const ast::QualifiedName& name, bool if_exists,
                                         const Snapshot& snapshot) {
  try {
    return snapshot.find(table_name_of(name));
  } catch (const Error& error) {
    if (!if_exists || error.state() != sqlstate::kInvalidSchemaName) {
      throw;
    }
    return nullptr;
  }
}

}  // namespace

void StatementRunner::prepare(const ast::CreateTable& create, BindContext& /*context*/) {
  set_command("CREATE TABLE", [this, &create] {
    Transaction& transaction = transaction_for_writing();
    if (!is_skipped(create, *transaction.view())) {
      BindContext context = make_context(transaction.view());
      transaction.create_table(bind_create_table(create, context));
    }
  });
}

void StatementRunner::prepare(const ast::CreateTableAs& create, BindContext& context) {
  BoundTableAs bound = bind_create_table_as(create, context);
  plan_ = std::move(bound.rows);
  note_tables_read(context);
  set_command("CREATE TABLE AS", [this, &create, definition = std::move(bound.table)] {
    Transaction& transaction = transaction_for_writing();
    if (is_skipped(create.table, *transaction.view())) {
      return;
    }
    const auto table = transaction.create_table(definition);
    if (create.with_data) {
      start_execution();
      const std::unique_ptr<TableWriter> writer = write_rows(table);
      transaction.apply(writer->finish());
      completion_.rows = writer->row_count();
      completion_.command = "SELECT";
    }
  });
}

void StatementRunner::prepare(const ast::CreateView& create, BindContext& /*context*/) {
  set_command("CREATE VIEW", [this, &create] {
    Transaction& transaction = transaction_for_writing();
    BindContext context = make_context(transaction.view());
    const auto replaced =
        create.or_replace ? context.snapshot.find(table_name_of(create.name)) : nullptr;
    const auto view = std::make_shared<TableSchema>(
        bind_create_view(create, replaced ? replaced->schema.get() : nullptr, context));
    if (replaced) {
      view->id = replaced->schema->id;
      transaction.apply(change::AlterTable{view->id, replaced->schema, view});
    } else {
      view->id = session_.engine_.database().allocate_id();
      transaction.apply(change::CreateTable{view});
    }
  });
}

void StatementRunner::prepare(const ast::AlterTable& alter, BindContext& /*context*/) {
  set_command(alter.is_view ? "ALTER VIEW" : "ALTER TABLE", [this, &alter] {
    Transaction& transaction = transaction_for_writing();
    BindContext context = make_context(transaction.view());
    if (!find_target(alter.name, alter.if_exists, context.snapshot) && alter.if_exists) {
      return note_skipped(no_such_table(alter.name));
    }
    const std::shared_ptr<const Table> table = resolve_table(alter.name, context);
    BoundAlter bound = bind_alter_table(alter, table, context);
    for (const Error& error : bound.skipped) {
      note_skipped(error);
    }
    for (const auto& view : bound.dropped_views) {
      drop_dependent(*view, transaction);
    }

    const auto after = std::make_shared<const TableSchema>(std::move(bound.after));
    if (bound.rows) {
      transaction.apply(change::ClearTable{after->id, table, /*must_leave_empty=*/true});
    }
    transaction.apply(change::AlterTable{after->id, table->schema, after});
    const auto is_gone = [&](const ColumnSchema& column) { return !after->position_of(column.id); };
    if (std::ranges::any_of(table->schema->columns, is_gone)) {
      add_to_audit(transaction, "DROP COLUMN", *after, table->live_count(),
                   Transaction::Extent::kWholeTable);
    }
    const auto converts = [](const ast::Alteration& each) { return each.conversion.has_value(); };
    if (bound.rows && std::ranges::any_of(alter.alterations, converts)) {
      add_to_audit(transaction, "ALTER TYPE", *after, table->live_count());
    }
    if (bound.rows) {
      adopt_plan(*std::move(bound.rows), context);
      transaction.apply(write_rows(after)->finish());
    }
  });
}

void StatementRunner::prepare(const ast::Drop& drop, BindContext& /*context*/) {
  set_command(drop.is_view ? "DROP VIEW" : "DROP TABLE", [this, &drop] {
    Transaction& transaction = transaction_for_writing();
    const std::shared_ptr<const Snapshot> before = transaction.view();
    std::vector<std::shared_ptr<const TableSchema>> dropped;
    for (const ast::QualifiedName& name : drop.names) {
      const std::shared_ptr<const Table> table = find_target(name, drop.if_exists, *before);
      if (!table) {
        const Error missing(sqlstate::kUndefinedTable, "{} {} does not exist",
                            kind_of(drop.is_view), spell_qualified(name));
        if (!drop.if_exists) {
          throw Error(missing);
        }
        note_skipped(missing);
      } else if (table->schema->view.has_value() != drop.is_view) {
        throw wrong_kind(*table->schema);
      } else if (std::ranges::count(dropped, table->schema) == 0) {
        dropped.push_back(table->schema);
        transaction.apply(change::DropTable{table->schema->id});
        if (!drop.is_view) {
          add_to_audit(transaction, "DROP TABLE", *table->schema, table->live_count(),
                       Transaction::Extent::kWholeTable);
        }
      }
    }

    for (const auto& table : dropped) {
      for (const auto& view : transaction.view()->dependent_views(table->id, std::nullopt)) {
        if (!drop.cascade) {
          throw still_needed(
              fmt::format("{} {}", kind_of(drop.is_view), quote_for_message(table->name)), *view);
        }
        drop_dependent(*view, transaction);
      }
    }
  });
}

bool StatementRunner::is_skipped(const ast::CreateTable& create, const Snapshot& snapshot) {
  const std::string& name = table_name_of(create.name);
  if (!create.if_not_exists || !snapshot.find(name)) {
    return false;
  }
  note_skipped(
      Error(sqlstate::kDuplicateTable, "relation {} already exists", quote_for_message(name)));
  return true;
}

void StatementRunner::note_skipped(const Error& error) {
  // PostgreSQL gives the error's code for what exists, and none for what does not.
  const bool exists =
      error.state() == sqlstate::kDuplicateTable || error.state() == sqlstate::kDuplicateColumn;
  session_.notify(
      {"NOTICE", exists ? error.state() : sqlstate::kSuccess, error.message() + ", skipping"});
}

void StatementRunner::drop_dependent(const TableSchema& view, Transaction& transaction) {
  require_right(user_, Right::kAdminister, view.name);
  session_.notify({"NOTICE", sqlstate::kSuccess, "drop cascades to view " + view.name});
  transaction.apply(change::DropTable{view.id});
}

}  // namespace winnow
