// DECLARE, FETCH, MOVE and CLOSE.

#include "server/session/statement_runner.h"

namespace winnow {
namespace {

/// Gives the rows of one FETCH, or passes over those of a MOVE.
class FetchRun {
 public:
  FetchRun(const ast::Fetch& fetch, SqlCursors& cursors, uint64_t& row_count)
      : fetch_(fetch), cursors_(cursors), row_count_(row_count) {}

  std::optional<Batch> operator()() {
    // A portal that holds this may be suspended while the cursor is closed, or fetched by another.
    SqlCursor& cursor = cursors_.require(fetch_.cursor);
    if (!run_) {
      run_ = cursor.start(fetch_);
    }
    try {
      while (std::optional<Batch> batch = cursor.next(*run_)) {
        row_count_ += batch->row_count;
        if (!fetch_.is_move) {
          return batch;
        }
      }
      return std::nullopt;
    } catch (...) {
      // Its query has ended, and a later FETCH must not take that for the end of the rows.
      cursors_.close(fetch_.cursor);
      throw;
    }
  }

 private:
  const ast::Fetch& fetch_;
  SqlCursors& cursors_;
  uint64_t& row_count_;
  std::optional<SqlCursor::Run> run_;
};

}  // namespace

void StatementRunner::prepare(const ast::DeclareCursor& declare, BindContext& context) {
  std::vector<Value> parameters;
  if (context.parameter_values) {
    parameters.assign(context.parameter_values->begin(), context.parameter_values->end());
  } else {
    context.parameter_types =
        StatementRunner(session_, declare.query, context.parameter_types, std::nullopt)
            .parameter_types();
  }

  set_command("DECLARE CURSOR", [this, &declare, parameters = std::move(parameters)] {
    if (!declare.is_held && !session_.is_in_script_ &&
        session_.transaction_status() == TransactionStatus::kIdle) {
      throw Error(sqlstate::kNoActiveTransaction,
                  "DECLARE CURSOR can only be used in transaction blocks");
    }
    auto query = std::make_unique<StatementRunner>(session_, declare.query, std::span<const Type>(),
                                                   parameters, statement_.get());
    session_.cursors_.add({statement_, std::move(query), session_.block_.next_serial()});
  });
}

void StatementRunner::prepare(const ast::Fetch& fetch, BindContext& /*context*/) {
  const SqlCursor& cursor = session_.cursors_.require(fetch.cursor);
  if (!fetch.is_move) {
    columns_ = cursor.columns();
    is_binary_ = cursor.syntax().is_binary;
  }
  fetch_ = &fetch;
  completion_.command = fetch.is_move ? "MOVE" : "FETCH";
  produce_ = [this, &fetch,
              run = FetchRun(fetch, session_.cursors_, completion_.rows.emplace(0))]() mutable {
    if (columns_ && session_.cursors_.require(fetch.cursor).columns() != columns_) {
      throw Error(sqlstate::kInvalidCursorName, "cursor {} has been declared anew",
                  quote_for_message(fetch.cursor));
    }
    return run();
  };
}

void StatementRunner::prepare(const ast::CloseCursor& close, BindContext& /*context*/) {
  set_command(close.name ? "CLOSE CURSOR" : "CLOSE CURSOR ALL", [this, &close] {
    if (close.name) {
      session_.cursors_.require(*close.name);
      session_.cursors_.close(*close.name);
    } else {
      session_.cursors_.close_all();
    }
  });
}

}  // namespace winnow
