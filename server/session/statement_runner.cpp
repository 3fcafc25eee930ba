#include "server/session/statement_runner.h"

#include <algorithm>

#include "core/text.h"
#include "core/types/timestamp.h"
#include "executor/table_writer.h"
#include "planner/binder/binder.h"
#include "planner/binder/names.h"
#include "planner/explain.h"
#include "planner/rules/optimizer.h"
#include "server/session/system_views.h"

namespace winnow {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

Batch to_batch(const TextRows& rows) {
  Batch batch{.columns = {}, .row_count = rows.size()};
  for (size_t column = 0; column < rows.front().size(); ++column) {
    Vector& cells = batch.columns.emplace_back(Vector::flat(kText, rows.size()));
    for (size_t row = 0; row < rows.size(); ++row) {
      cells.set<std::string_view>(row, rows[row][column]);
    }
  }
  return batch;
}

const SettingInForce* find_setting(const std::vector<SettingInForce>& settings,
                                   std::string_view name) {
  const auto found = std::ranges::find_if(settings, [&](const SettingInForce& setting) {
    return equals_ignoring_case(setting.name, name);
  });
  return found == settings.end() ? nullptr : &*found;
}

}  // namespace

StatementRunner::StatementRunner(Session& session, PreparedStatement statement,
                                 std::span<const Type> declared_types,
                                 std::optional<std::span<const Value>> values)
    : session_(session),
      statement_(std::move(statement)),
      watch_(session.interruption_, session.settings().values().statement_timeout),
      functions_{session.settings().time_zone(),
                 session.block_.start_time(),
                 current_time(),
                 session.settings().values().session_authorization,
                 [this] { watch_.check(); },
                 [this](std::string_view name) {
                   const std::vector<SettingInForce> all = settings();
                   const SettingInForce* setting = find_setting(all, name);
                   return setting ? std::optional(setting->value) : std::nullopt;
                 }},
      memory_("max_query_memory", session.settings().values().max_query_memory,
              &session.engine_.memory()),
      execution_context_{session.engine_.pool(), memory_, functions_,
                         session.settings().values().partition_bloom_pruning,
                         session.settings().values().batch_rows} {
  require_usable_transaction();
  // Only a statement that names tables may take the transaction's snapshot, or fail to renew it.
  const auto& body = statement_->body;
  const bool reads_tables = std::holds_alternative<ast::Query>(body) ||
                            std::holds_alternative<ast::Explain>(body) ||
                            std::holds_alternative<ast::Insert>(body);
  const auto snapshot =
      reads_tables ? session.block_.transaction().view() : session.engine_.database().snapshot();
  BindContext context{
      .snapshot = *snapshot,
      .functions = functions_,
      .find_system_view =
          [&](std::string_view name) { return find_system_view(name, {snapshot, settings()}); },
      .parameter_values = values,
      .parameter_types = {declared_types.begin(), declared_types.end()}};
  std::visit([&](const auto& syntax) { prepare(syntax, context); }, body);

  parameter_types_ = std::move(context.parameter_types);
  std::ranges::replace(parameter_types_, kUnknown, kText);
}

StatementRunner::~StatementRunner() {
  if (started_ && produce_) {
    end(nullptr);
  }
}

std::optional<Batch> StatementRunner::fetch() {
  if (!produce_) {
    return std::nullopt;
  }
  started_ = true;
  std::optional<Batch> batch;
  try {
    require_usable_transaction();
    batch = produce_();
  } catch (...) {
    const Error error = current_error();
    end(&error);
    throw Error(error);
  }
  if (!batch) {
    end(nullptr);
  }
  return batch;
}

void StatementRunner::end(const Error* error) {
  if (execution_) {
    completion_.statistics.scans = execution_->scan_statistics();
  }
  completion_.statistics.elapsed_ms = watch_.elapsed_ms();
  // A portal may linger, and must not keep memory, or the files of a dropped table.
  produce_ = nullptr;
  execution_.reset();
  plan_ = {};
  if (Observer* observer = session_.engine_.observer()) {
    observer->statement_ended(completion_.statistics, error);
  }
}

void StatementRunner::prepare(const ast::Query& select, BindContext& context) {
  adopt_plan(bind_select(select, context), context);
  columns_.emplace();
  for (const Variable& output : plan_.main.columns) {
    columns_->push_back({output.name, output.type});
  }
  completion_.command = "SELECT";
  completion_.rows = 0;
  produce_ = [this] {
    std::optional<Batch> batch = execution_->next();
    *completion_.rows += batch ? batch->row_count : 0;
    return batch;
  };
}

void StatementRunner::prepare(const ast::Explain& explain, BindContext& context) {
  adopt_plan(bind_select(explain.query, context), context);
  set_listing("EXPLAIN", {"QUERY PLAN"}, [this, &explain] {
    Funnels funnels;
    size_t row_count = 0;
    if (explain.analyze) {
      while (const std::optional<Batch> batch = execution_->next()) {
        row_count += batch->row_count;
      }
      funnels = execution_->funnels();
    }
    const double elapsed_ms = watch_.elapsed_ms();

    TextRows lines;
    for (std::string& line : explain_plan(plan_, funnels, functions_.time_zone)) {
      lines.push_back({std::move(line)});
    }
    if (explain.analyze) {
      lines.push_back({fmt::format("Rows: {}", row_count)});
      lines.push_back({fmt::format("Execution Time: {:.3f} ms", elapsed_ms)});
    } else {
      execution_.reset();
    }
    return lines;
  });
}

void StatementRunner::prepare(const ast::Insert& insert, BindContext& context) {
  BoundInsert bound = bind_insert(insert, context);
  adopt_plan(std::move(bound.rows), context);
  set_command("INSERT", [this, table = bound.table] {
    Transaction& transaction = transaction_for_writing();
    const std::unique_ptr<TableWriter> writer = session_.engine_.make_writer(table, memory_);
    while (const std::optional<Batch> batch = execution_->next()) {
      writer->append(*batch);
    }
    transaction.apply(writer->finish());
    completion_.rows = writer->row_count();
  });
}

void StatementRunner::prepare(const ast::CreateTable& create, BindContext& /*context*/) {
  set_command("CREATE TABLE", [this, &create] {
    Transaction& transaction = transaction_for_writing();
    const TableDefinition definition = bind_create_table(create);
    if (create.if_not_exists && transaction.view()->find(definition.name)) {
      session_.notices_.push_back({"NOTICE", sqlstate::kDuplicateTable,
                                   fmt::format("relation {} already exists, skipping",
                                               quote_for_message(definition.name))});
    } else {
      transaction.create_table(definition, /*may_join_existing=*/false);
    }
  });
}

void StatementRunner::prepare(const ast::DropTable& drop, BindContext& /*context*/) {
  set_command("DROP TABLE", [this, &drop] {
    Transaction& transaction = transaction_for_writing();
    const std::shared_ptr<const Snapshot> before = transaction.view();
    for (const ast::QualifiedName& qualified : drop.names) {
      const std::string& name = table_name_of(qualified);
      if (const auto table = transaction.view()->find(name)) {
        transaction.apply(change::DropTable{table->schema->id});
      } else if (!before->find(name)) {
        const std::string missing = fmt::format("table {} does not exist", quote_for_message(name));
        if (!drop.if_exists) {
          throw Error(sqlstate::kUndefinedTable, "{}", missing);
        }
        session_.notices_.push_back({"NOTICE", sqlstate::kSuccess, missing + ", skipping"});
      }
    }
  });
}

void StatementRunner::prepare(const ast::Set& set, BindContext& /*context*/) {
  set_command(set.is_reset ? "RESET" : "SET", [this, &set] {
    if (set.name && !SessionSettings::exists(*set.name) && find_setting(settings(), *set.name)) {
      throw Error(sqlstate::kCannotChangeRuntimeParameter,
                  "parameter {} belongs to the server, and SET cannot change it",
                  quote_for_message(*set.name))
          .with_hint("Give it in the settings file, in the environment, or with --set.");
    }
    SessionSettings& own = session_.block_.settings_for_update();
    if (!set.name) {
      own.reset_all();
    } else if (set.value) {
      own.set(*set.name, *set.value);
    } else {
      own.reset(*set.name);
    }
  });
}

void StatementRunner::prepare(const ast::Show& show, BindContext& /*context*/) {
  if (!show.name) {
    set_listing("SHOW", {"name", "setting", "description"}, [this] {
      TextRows rows;
      for (const SettingInForce& setting : settings()) {
        rows.push_back({setting.name, setting.value, setting.description});
      }
      return rows;
    });
    return;
  }
  const std::vector<SettingInForce> all = settings();
  const SettingInForce* setting = find_setting(all, *show.name);
  if (!setting) {
    throw no_such_setting(*show.name);
  }
  set_listing("SHOW", {setting->name}, [value = setting->value] { return TextRows{{value}}; });
}

void StatementRunner::prepare(const ast::Begin& begin, BindContext& /*context*/) {
  set_command(begin.is_start_transaction ? "START TRANSACTION" : "BEGIN", [this, &begin] {
    if (session_.transaction_status() != TransactionStatus::kIdle) {
      session_.notices_.push_back(
          {"WARNING", sqlstate::kActiveTransaction, "there is already a transaction in progress"});
    }
    session_.block_.begin(begin.read_only, begin.repeatable_read);
  });
}

void StatementRunner::prepare(const ast::Commit& /*commit*/, BindContext& /*context*/) {
  set_command("COMMIT", [this] {
    warn_unless_in_block();
    if (session_.transaction_status() == TransactionStatus::kFailed) {
      completion_.command = "ROLLBACK";
      session_.block_.roll_back();
    } else {
      session_.block_.commit();
    }
  });
}

void StatementRunner::prepare(const ast::Rollback& /*rollback*/, BindContext& /*context*/) {
  set_command("ROLLBACK", [this] {
    warn_unless_in_block();
    session_.block_.roll_back();
  });
}

void StatementRunner::prepare(const ast::Deallocate& deallocate, BindContext& /*context*/) {
  set_command(deallocate.name ? "DEALLOCATE" : "DEALLOCATE ALL", [this, &deallocate] {
    if (session_.deallocator_) {
      session_.deallocator_(deallocate.name);
    } else if (deallocate.name) {
      throw Error(sqlstate::kInvalidStatementName, "prepared statement {} does not exist",
                  quote_for_message(*deallocate.name));
    }
  });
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

void StatementRunner::adopt_plan(Plan plan, const BindContext& context) {
  plan_ = std::move(plan);
  if (context.parameter_values) {
    optimize(plan_, functions_, session_.settings().values().disabled_rules);
    execution_.emplace(plan_, execution_context_);
  }
}

void StatementRunner::require_usable_transaction() const {
  const bool ends_it = std::holds_alternative<ast::Commit>(statement_->body) ||
                       std::holds_alternative<ast::Rollback>(statement_->body);
  if (session_.transaction_status() == TransactionStatus::kFailed && !ends_it) {
    throw Error(sqlstate::kInFailedTransaction,
                "current transaction is aborted, commands ignored until end of transaction block");
  }
}

Transaction& StatementRunner::transaction_for_writing() {
  if (session_.writes_forbidden_ || session_.block_.is_read_only()) {
    throw Error(sqlstate::kReadOnlyTransaction, "cannot execute {} in a read-only transaction",
                completion_.command);
  }
  watch_.check();
  return session_.block_.transaction();
}

void StatementRunner::warn_unless_in_block() {
  if (session_.transaction_status() == TransactionStatus::kIdle) {
    session_.notices_.push_back(
        {"WARNING", sqlstate::kNoActiveTransaction, "there is no transaction in progress"});
  }
}

std::vector<SettingInForce> StatementRunner::settings() const {
  return settings_in_force(*session_.engine_.settings(), session_.settings());
}

}  // namespace winnow
