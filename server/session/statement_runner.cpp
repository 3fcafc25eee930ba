#include "server/session/statement_runner.h"

#include <algorithm>
#include <utility>

#include "core/time/timestamp.h"
#include "functions/expression/evaluator.h"
#include "planner/binder/binder.h"
#include "planner/explain.h"
#include "planner/rules/optimizer.h"
#include "server/catalog/system_catalog.h"
#include "server/copy/loader.h"

namespace winnow {
namespace {

Batch to_batch(const std::vector<std::vector<std::string>>& rows) {
  Batch batch{.columns = {}, .row_count = rows.size()};
  for (size_t column = 0; column < rows.front().size(); ++column) {
    Vector& cells = batch.columns.emplace_back(Vector::flat(kText, rows.size()));
    for (size_t row = 0; row < rows.size(); ++row) {
      cells.set<std::string_view>(row, rows[row][column]);
    }
  }
  return batch;
}

template <typename... Kinds>
bool is_one_of(const ast::Statement& statement) {
  return (std::holds_alternative<Kinds>(statement.body) || ...);
}

bool has_subquery(const ast::Expression& expression) {
  return expression.query || std::ranges::any_of(expression.arguments, has_subquery);
}

bool is_insert_of_plain_values(const ast::Statement& statement) {
  const auto* insert = std::get_if<ast::Insert>(&statement.body);
  const auto* values = insert ? std::get_if<ast::Values>(&insert->rows.body) : nullptr;
  return values && insert->rows.is_bare() &&
         std::ranges::none_of(values->rows, [](const std::vector<ast::Expression>& row) {
           return std::ranges::any_of(row, has_subquery);
         });
}

/// Only a statement that names tables may take the transaction's snapshot, or fail to renew it.
/// For any other it gives null.
std::shared_ptr<const Snapshot> view_for(const ast::Statement& statement, TransactionBlock& block) {
  const auto* copy = std::get_if<ast::Copy>(&statement.body);
  if (is_insert_of_plain_values(statement) || (copy && copy->is_from)) {
    return block.transaction_without_held_rows().view();
  }
  const bool reads_tables = is_one_of<ast::Query, ast::Explain, ast::Insert, ast::RowChange,
                                      ast::Copy, ast::CreateTableAs, ast::Execute>(statement);
  return reads_tables ? block.transaction().view() : nullptr;
}

SpillSpace::Options spill_options(const Settings& server, const SessionSettings::Values& session) {
  return {server.spill_dir.empty() ? server.data_dir : server.spill_dir, session.spill,
          session.spill_threshold, server.limits.max_query_spill};
}

}  // namespace

StatementRunner::StatementRunner(Session& session, PreparedStatement statement,
                                 std::span<const Type> declared_types,
                                 std::optional<std::span<const Value>> values,
                                 const ast::Statement* cursor)
    : session_(session),
      statement_(std::move(statement)),
      cursor_(cursor),
      outline_((cursor ? *cursor : *statement_).outline),
      server_settings_(session.engine_.settings()),
      user_(find_user(*server_settings_, session.client_.login)),
      watch_(session.interruption(), session.settings().values().statement_timeout),
      ticket_(session.engine_.queue(), session.engine_.pool(), server_settings_->limits, watch_),
      functions_{
          .time_zone = session.settings().time_zone(),
          .transaction_start = session.block_.start_time(),
          .statement_start = current_time(),
          .user_name = user_.name,
          .check_interruption =
              [this] {
                watch_.check();
                ticket_.keep_pace();
              },
          .find_setting = [this](std::string_view name) { return control_.find_setting(name); },
          .runtime_filter = server_settings_->runtime_filter,
          .session = &control_},
      memory_("max_query_memory", session.settings().values().max_query_memory,
              &session.engine_.memory()),
      spill_(spill_options(*server_settings_, session.settings().values()), memory_),
      execution_context_{session.engine_.pool(),
                         memory_,
                         spill_,
                         functions_,
                         session.settings().values().partition_bloom_pruning,
                         session.settings().values().batch_rows} {
  session.follow(user_);
  require_usable_transaction();
  authorize(*statement_, user_);
  plan(declared_types, values);
  if (!values) {
    return;
  }
  if (!columns_ && !copy_layout_) {
    parameters_.assign(values->begin(), values->end());
  }
  listed_.emplace(session.listed_, outline_, functions_.statement_start, cursor != nullptr, memory_,
                  ticket_);
}

void StatementRunner::plan(std::span<const Type> declared_types,
                           std::optional<std::span<const Value>> values) {
  statements_before_ = session_.statements_started_;
  const std::shared_ptr<const Snapshot> view = view_for(*statement_, session_.block_);
  lease_ = view ? view->lease : 0;
  BindContext context = make_context(view ? view : session_.engine_.database().snapshot());
  context.parameter_values = values;
  context.parameter_types = {declared_types.begin(), declared_types.end()};
  prepare(*statement_, context);
  session_.let_go();
  if (execution_) {
    watch_.check();
  }

  parameter_types_ = std::move(context.parameter_types);
  std::ranges::replace(parameter_types_, kUnknown, kText);
}

StatementRunner::~StatementRunner() {
  if (has_begun_ && produce_) {
    end(nullptr);
  }
}

// Its caller may have rows of it in hand.
void StatementRunner::resume() {
  require_lease();
  watch_.restart(session_.settings().values().statement_timeout);
  if (SqlCursor* cursor = fetch_ ? session_.cursors_.find(fetch_->cursor) : nullptr) {
    cursor->resume();
  }
}

void StatementRunner::begin() {
  session_.block_.begin_statement();
  session_.publish_state();

  // A query reads the tables as they were when it was bound, and a command as they are when it
  // runs.
  if (session_.statements_started_++ != statements_before_ && !columns_ && !copy_layout_) {
    executed_.reset();
    functions_.catalog.reset();
    plan({}, parameters_);
  }
}

std::optional<Batch> StatementRunner::fetch() {
  if (!produce_) {
    return std::nullopt;
  }
  const double asked_at_ms = watch_.elapsed_ms();
  std::optional<Batch> batch;
  try {
    require_usable_transaction();
    if (!std::exchange(has_begun_, true)) {
      begin();
    }
    listed_->set_awaits_client(false);
    batch = produce_under_lease();
  } catch (...) {
    end_with_current_error();
  }
  fetching_ms_ += watch_.elapsed_ms() - asked_at_ms;
  if (batch) {
    listed_->set_awaits_client(columns_ || copy_layout_);
    session_.block_.await_client();
  } else {
    end(nullptr);
  }
  return batch;
}

// Without the lease, the others may have erased the rows, and removed the files.
std::optional<Batch> StatementRunner::produce_under_lease() {
  std::optional<Batch> batch;
  try {
    batch = produce_();
  } catch (const Error& error) {
    if (error.state() == sqlstate::kUndefinedFile) {
      require_lease();
    }
    throw;
  }
  require_lease();
  return batch;
}

const copy::Layout* StatementRunner::copy_layout() const {
  return copy_layout_ ? &*copy_layout_ : nullptr;
}

void StatementRunner::receive(std::string_view data) {
  WINNOW_CHECK(loader_ != nullptr);
  try {
    loader_->receive(data);
  } catch (...) {
    end_with_current_error();
  }
}

void StatementRunner::end_with_current_error() {
  const Error error = current_error();
  end(&error);
  throw Error(error);
}

void StatementRunner::end(const Error* error) {
  if (execution_) {
    completion_.statistics.scans = execution_->scan_statistics();
  }
  completion_.statistics.spilled_bytes = spill_.written_bytes();
  completion_.statistics.elapsed_ms = cursor_ ? fetching_ms_ : watch_.elapsed_ms();
  // A portal may linger, and must not keep memory, or the files of a dropped table.
  produce_ = nullptr;
  loader_.reset();
  execution_.reset();
  plan_ = {};
  as_reader_.reset();
  session_.block_.await_client();
  session_.let_go();
  listed_.reset();
  session_.note_ended(outline_, functions_.statement_start, completion_, error, *server_settings_);
}

void StatementRunner::prepare(const ast::Statement& statement, BindContext& context) {
  std::visit([&](const auto& syntax) { prepare(syntax, context); }, statement.body);
}

void StatementRunner::prepare(const ast::Query& select, BindContext& context) {
  Plan plan = bind_select(select, context);
  columns_ = describe_result(plan);
  adopt_plan(std::move(plan), context);
  completion_.command = "SELECT";
  completion_.rows = 0;
  produce_ = [this] {
    std::optional<Batch> batch = next_rows();
    *completion_.rows += batch ? batch->row_count : 0;
    return batch;
  };
}

void StatementRunner::prepare(const ast::Explain& explain, BindContext& context) {
  std::function<uint64_t()> run = [this] {
    uint64_t row_count = 0;
    while (const std::optional<Batch> batch = next_rows()) {
      row_count += batch->row_count;
    }
    return row_count;
  };
  const auto plan = [&](const auto& subject, BindContext& its_context) {
    if (const auto* change = std::get_if<ast::RowChange>(&subject)) {
      run = plan_row_change(*change, its_context);
    } else if (const auto* query = std::get_if<ast::Query>(&subject)) {
      adopt_plan(bind_select(*query, its_context), its_context);
    } else {
      throw not_supported("EXPLAIN of such a statement");
    }
  };
  if (const auto* execute = std::get_if<ast::Execute>(&explain.subject)) {
    with_prepared(*execute, context, [&](const ast::Statement& statement, BindContext& inner) {
      plan(statement.body, inner);
    });
  } else {
    plan(explain.subject, context);
  }

  set_listing("EXPLAIN", {"QUERY PLAN"}, [this, &explain, run = std::move(run)] {
    const uint64_t row_count = explain.analyze ? run() : 0;
    const Funnels funnels = explain.analyze ? execution_->funnels() : Funnels();
    const double elapsed_ms = watch_.elapsed_ms();

    TextRows lines;
    for (std::string& line : explain_plan(plan_, funnels, functions_.time_zone)) {
      lines.push_back({std::move(line)});
    }
    if (explain.analyze) {
      lines.push_back({fmt::format("Rows: {}", row_count)});
      if (spill_.written_bytes() > 0) {
        lines.push_back({fmt::format("Spilled to disk: {} bytes", spill_.written_bytes())});
      }
      lines.push_back({fmt::format("Execution Time: {:.3f} ms", elapsed_ms)});
    } else {
      execution_.reset();
    }
    return lines;
  });
}

void StatementRunner::prepare(const ast::Execute& execute, BindContext& context) {
  with_prepared(execute, context, [this](const ast::Statement& statement, BindContext& inner) {
    prepare(statement, inner);
    executed_->require_columns(columns_);
  });
}

void StatementRunner::with_prepared(
    const ast::Execute& execute, BindContext& context,
    const std::function<void(const ast::Statement&, BindContext&)>& bind) {
  if (executed_) {
    throw not_supported("EXECUTE of an EXECUTE");
  }
  executed_ = session_.named_statements_.find(execute.name);
  if (!executed_->statement) {
    throw not_supported("EXECUTE of an empty statement");
  }

  authorize(*executed_->statement, user_);
  const std::vector<Type>& types = executed_->description.parameter_types;
  const Expressions arguments = bind_arguments(execute, types, context);
  std::vector<Value> values(arguments.size());
  BindContext inner = context;
  inner.plan = {};
  inner.parameter_types = types;
  if (context.parameter_values) {
    std::ranges::transform(arguments, values.begin(), [this](const ExpressionPointer& argument) {
      return evaluate_constant(*argument, functions_);
    });
    inner.parameter_values = values;
  }
  try {
    bind(*executed_->statement, inner);
  } catch (const Error& error) {
    // Its position is in another text.
    throw Error(error.state(), "{}", error.message()).with_hint(error.hint());
  }
}

BindContext StatementRunner::make_context(const std::shared_ptr<const Snapshot>& snapshot) {
  BindContext context{*snapshot, functions_, nullptr, std::span<const Value>(), {}};
  context.read_check = &read_check_;
  const auto find_state = [this, snapshot] {
    return SystemState{visible_part(snapshot, user_),        session_.list_settings(), user_,
                       list_users(*server_settings_, user_), session_.engine_,         session_};
  };
  attach_system_catalog(find_state, functions_, context);
  return context;
}

void StatementRunner::set_command(std::string command, std::function<void()> work) {
  completion_.command = std::move(command);
  produce_ = [work = std::move(work)] {
    work();
    return std::nullopt;
  };
}

void StatementRunner::set_listing(std::string command, std::initializer_list<std::string> columns,
                                  std::function<TextRows()> list) {
  completion_.command = std::move(command);
  columns_.emplace();
  for (const std::string& name : columns) {
    columns_->push_back({name, kText});
  }
  produce_ = [list = std::move(list), listed = false]() mutable {
    return std::exchange(listed, true) ? std::nullopt : std::optional(to_batch(list()));
  };
}

void StatementRunner::note_tables_read(const BindContext& context) {
  if (!context.scanned_tables.empty()) {
    as_reader_.emplace(session_.engine_.readers(),
                       session_.as_reader(context.snapshot.commit_number, context.scanned_tables));
  }
}

void StatementRunner::adopt_plan(Plan plan, const BindContext& context) {
  execution_.reset();
  plan_ = std::move(plan);
  note_tables_read(context);
  if (context.parameter_values) {
    start_execution();
  }
}

void StatementRunner::start_execution() {
  RuleSet disabled = session_.settings().values().disabled_rules;
  if (!session_.settings().values().runtime_filter) {
    disabled.add(RuleSet::parse("place_runtime_filters"));
  }
  optimize(plan_, functions_, disabled);
  execution_.emplace(plan_, execution_context_);
}

std::optional<Batch> StatementRunner::next_rows() {
  const QueryQueue::Ticket::Run run(ticket_);
  return execution_->next();
}

void StatementRunner::add_to_audit(Transaction& transaction, std::string command,
                                   const TableSchema& table, uint64_t row_count,
                                   Transaction::Extent extent) const {
  transaction.add_to_audit({user_.name, std::move(command), table.id, table.name, row_count},
                           extent);
}

void StatementRunner::require_usable_transaction() const {
  const bool ends_it = is_one_of<ast::Commit, ast::Rollback>(*statement_);
  if (session_.transaction_status() == TransactionStatus::kFailed && !ends_it) {
    throw failed_transaction();
  }
}

void StatementRunner::require_lease() const {
  session_.engine_.database().require_lease(lease_);
}

void StatementRunner::require_writable() const {
  if (session_.writes_forbidden_ || session_.block_.is_read_only()) {
    throw Error(sqlstate::kReadOnlyTransaction, "cannot execute {} in a read-only transaction",
                completion_.command);
  }
  watch_.check();
}

Transaction& StatementRunner::transaction_for_writing() {
  require_writable();
  return session_.block_.transaction();
}

}  // namespace winnow
