// The statements that add, change and delete rows.

#include <algorithm>

#include "executor/row_changer.h"
#include "planner/binder/binder.h"
#include "planner/binder/names.h"
#include "server/session/statement_runner.h"

namespace winnow {

/// DELETE, UPDATE or MERGE. It finds its rows while others go on, and then waits for the table's
/// turn. If one of them is gone by then it runs again, and this time nobody can overtake it.
class StatementRunner::RowChangeRun {
 public:
  RowChangeRun(StatementRunner& runner, const ast::RowChange& change, BindContext& context)
      : runner_(runner), change_(change) {
    if (context.parameter_values) {
      parameters_.assign(context.parameter_values->begin(), context.parameter_values->end());
    }
    bind(context);
  }

  uint64_t operator()() {
    runner_.require_writable();
    const TableId table = table_->schema->id;
    const bool may_run_again = !runner_.session_.settings().values().repeatable_read;

    // No key is unique, so only the turn keeps two from both finding a row missing, and adding it.
    if (may_run_again && std::ranges::count(change_.actions, ast::RowAction::Kind::kInsert,
                                            &ast::RowAction::kind) > 0) {
      run_again(runner_.transaction_in_turn(table));
      return row_count_;
    }

    std::vector<Change> changes = find_changes();
    if (changes.empty()) {
      return 0;
    }
    Transaction& transaction = runner_.transaction_in_turn(table);
    try {
      apply(std::move(changes), transaction);
    } catch (const Error& error) {
      if (error.state() != sqlstate::kSerializationFailure || !may_run_again) {
        throw;
      }
      if (Observer* observer = runner_.session_.engine_.observer()) {
        observer->statement_repeated(table_->schema->name);
      }
      run_again(transaction);
    }
    return row_count_;
  }

 private:
  void bind(BindContext& context) {
    BoundRowChange bound = bind_row_change(change_, context);
    table_ = std::move(bound.table);
    adds_rows_ = bound.adds_rows;
    runner_.adopt_plan(std::move(bound.rows), context);
  }

  void run_again(Transaction& transaction) {
    BindContext context = runner_.make_context(transaction.view());
    context.parameter_values = parameters_;
    bind(context);
    apply(find_changes(), transaction);
  }

  void apply(std::vector<Change> changes, Transaction& transaction) const {
    transaction.apply(std::move(changes));
    if (deleted_count_ > 0) {
      runner_.add_to_audit(transaction, change_.command, *table_->schema, deleted_count_);
    }
  }

  std::vector<Change> find_changes() {
    RowChanger changer(
        table_, adds_rows_ ? runner_.make_writer(table_->schema) : nullptr,
        change_.is_merge() ? RowChanger::Repeats::kRefuse : RowChanger::Repeats::kSkip);
    while (const std::optional<Batch> batch = runner_.next_rows()) {
      changer.append(*batch);
    }
    row_count_ = changer.row_count();
    deleted_count_ = changer.deleted_count();
    return changer.finish();
  }

  StatementRunner& runner_;
  const ast::RowChange& change_;
  std::vector<Value> parameters_;
  std::shared_ptr<const Table> table_;
  bool adds_rows_ = false;
  uint64_t row_count_ = 0;
  uint64_t deleted_count_ = 0;
};

void StatementRunner::prepare(const ast::Insert& insert, BindContext& context) {
  BoundInsert bound = bind_insert(insert, context);
  adopt_plan(std::move(bound.rows), context);
  set_command("INSERT", [this, table = bound.table] {
    require_writable();
    add_rows(table, *write_rows(table));
  });
}

void StatementRunner::prepare(const ast::RowChange& change, BindContext& context) {
  set_command(change.command,
              [this, run = plan_row_change(change, context)] { completion_.rows = run(); });
}

std::function<uint64_t()> StatementRunner::plan_row_change(const ast::RowChange& change,
                                                           BindContext& context) {
  return RowChangeRun(*this, change, context);
}

void StatementRunner::prepare(const ast::Truncate& truncate, BindContext& /*context*/) {
  set_command("TRUNCATE TABLE", [this, &truncate] {
    Transaction& transaction = transaction_in_turn(
        resolve_base_table(truncate.names.front(), *transaction_for_writing().view())->schema->id);
    for (const ast::QualifiedName& name : truncate.names) {
      const std::shared_ptr<const Table> table = resolve_base_table(name, *transaction.view());
      transaction.apply(change::ClearTable{table->schema->id, table});
      add_to_audit(transaction, "TRUNCATE", *table->schema, table->live_count());
    }
  });
}

Transaction& StatementRunner::transaction_in_turn(TableId table) {
  if (!session_.settings().values().repeatable_read) {
    transaction_for_writing().take_turn(table, functions_.check_interruption);
  }
  return transaction_for_writing();
}

std::unique_ptr<TableWriter> StatementRunner::make_writer(
    const std::shared_ptr<const TableSchema>& table) {
  return session_.engine_.make_writer(table, memory_, [this] { watch_.check(); });
}

std::unique_ptr<TableWriter> StatementRunner::write_rows(
    const std::shared_ptr<const TableSchema>& table) {
  std::unique_ptr<TableWriter> writer = make_writer(table);
  while (const std::optional<Batch> batch = next_rows()) {
    writer->append(*batch);
  }
  return writer;
}

void StatementRunner::add_rows(const std::shared_ptr<const TableSchema>& table,
                               TableWriter& writer) {
  completion_.rows = writer.row_count();
  if (std::optional<std::vector<Batch>> few = writer.take_if_few()) {
    session_.block_.hold({table, *std::move(few)}, lease_);
  } else {
    Change change = writer.finish();
    session_.block_.transaction().apply(std::move(change));
  }
}

}  // namespace winnow
