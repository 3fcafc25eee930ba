#include "server/session/session.h"

#include <algorithm>

#include "core/text.h"
#include "core/time/timestamp.h"
#include "server/session/statement_runner.h"

namespace winnow {
namespace {

/// A function may raise one for each row.
constexpr size_t kMostNotices = 1000;

/// The statements of one text, with the memory that their trees take.
struct ParsedText {
  MemoryReservation memory;
  std::vector<ast::Statement> statements = {};
};

/// A name that was not found is often a value in the wrong quotes, or in none.
bool may_hide_value(std::string_view outline, const Error& error) {
  return error.state() == sqlstate::kUndefinedColumn ||
         (error.state().code.starts_with("42") && outline.find('"') != std::string_view::npos);
}

size_t estimate_syntax_bytes(std::string_view sql, size_t parser_bytes) {
  constexpr size_t kLeastBytes = 1024;
  constexpr size_t kFactor = 4;
  return kLeastBytes + std::max(kFactor * sql.size(), parser_bytes / kFactor);
}

}  // namespace

void NamedStatement::require_columns(const ResultColumns& columns) const {
  if (columns != description.columns) {
    throw Error(sqlstate::kFeatureNotSupported, "{}", kStalePlanMessage);
  }
}

void NamedStatements::add(std::string_view name, NamedStatement statement) {
  if (!statements_.emplace(name, std::make_shared<NamedStatement>(std::move(statement))).second) {
    throw Error(sqlstate::kDuplicatePreparedStatement, "prepared statement {} already exists",
                quote_for_message(name));
  }
}

std::shared_ptr<const NamedStatement> NamedStatements::find(std::string_view name) const {
  const auto found = statements_.find(name);
  if (found == statements_.end()) {
    throw Error(sqlstate::kInvalidStatementName, "prepared statement {} does not exist",
                quote_for_message(name));
  }
  return found->second;
}

Session::Session(Engine& engine, Client client)
    : engine_(engine),
      client_(std::move(client)),
      listed_(engine.activity(), client_),
      syntax_memory_("max_server_memory", SIZE_MAX, &engine.memory()),
      block_(engine),
      last_user_(find_user(*engine.settings(), client_.login)) {
  settings().identify(last_user_);
}

void Session::follow(const User& user) {
  if (user.role != last_user_.role || user.tables != last_user_.tables) {
    last_user_ = user;
    settings().identify(user);
    cursors_.close_all();
  }
}

template <typename Step>
auto Session::reporting_errors(std::string_view outline, Step step) {
  try {
    return step();
  } catch (...) {
    const Error error = current_error();
    note_ended(outline, current_time(), {}, &error, *engine_.settings());
    throw Error(error);
  }
}

std::vector<PreparedStatement> Session::prepare(std::string_view sql) {
  return reporting_errors("", [&] {
    const StatementWatch watch(interruption(), settings().values().statement_timeout);
    const auto parsed = std::make_shared<ParsedText>(ParsedText{MemoryReservation(syntax_memory_)});
    parsed->statements = engine_.shapes().parse(sql, [&](size_t bytes) {
      watch.check();
      parsed->memory.resize(bytes);
    });
    // Not for a short text, so that a ROLLBACK is never too slow.
    if (parsed->memory.bytes() > 0) {
      watch.check();
    }
    parsed->memory.resize(estimate_syntax_bytes(sql, parsed->memory.bytes()));

    std::vector<PreparedStatement> prepared;
    for (const ast::Statement& statement : parsed->statements) {
      prepared.emplace_back(parsed, &statement);
    }
    return prepared;
  });
}

Description Session::describe(const PreparedStatement& statement,
                              std::span<const Type> declared_types) {
  return reporting_errors(statement->outline, [&] {
    const StatementRunner runner(*this, statement, declared_types, std::nullopt);
    return Description{runner.parameter_types(), runner.columns()};
  });
}

std::unique_ptr<Portal> Session::bind(const PreparedStatement& statement,
                                      std::vector<Value> parameters) {
  return reporting_errors(statement->outline, [&] {
    return std::make_unique<StatementRunner>(*this, statement, std::span<const Type>(), parameters);
  });
}

void Session::sync() {
  is_in_script_ = false;
  if (block_.status() == TransactionStatus::kIdle) {
    commit({interruption(), settings().values().statement_timeout});
  }
  let_go();
  publish_state();
}

void Session::commit(const StatementWatch& watch) {
  block_.commit(watch);
  cursors_.commit();
  closed_after_ = 0;
}

void Session::close_undone_cursors() {
  const uint64_t serial = block_.last_savepoint_serial();
  cursors_.roll_back_to(serial);
  closed_after_ = std::min(serial, closed_after_.value_or(serial));
}

void Session::fail() {
  is_in_script_ = false;
  block_.fail();
  close_undone_cursors();
  let_go();
  publish_state();
}

void Session::change_setting(std::string_view name, std::optional<std::string_view> value,
                             bool is_local) {
  if (!SessionSettings::exists(name) && find_setting(name)) {
    throw Error(sqlstate::kCannotChangeRuntimeParameter,
                "parameter {} belongs to the server, and SET cannot change it",
                quote_for_message(name))
        .with_hint("Give it in the settings file, in the environment, or with --set.");
  }
  // These two are SET TRANSACTION by other names, and take what their defaults take.
  const bool is_access = equals_ignoring_case(name, "transaction_read_only");
  if (value && (is_access || equals_ignoring_case(name, "transaction_isolation"))) {
    SessionSettings wanted = settings();
    wanted.set("default_" + std::string(name), *value);
    return is_access ? block_.set_modes(wanted.values().default_read_only, std::nullopt)
                     : block_.set_modes(std::nullopt, wanted.values().default_repeatable_read);
  }
  block_.change_settings(
      is_local, [&](SessionSettings& own) { value ? own.set(name, *value) : own.reset(name); });
}

std::optional<SettingInForce> Session::find_setting(std::string_view name) const {
  for (SettingInForce& setting : list_settings()) {
    if (equals_ignoring_case(setting.name, name)) {
      return std::move(setting);
    }
  }
  return std::nullopt;
}

std::vector<SettingInForce> Session::list_settings() const {
  return settings_in_force(*engine_.settings(), block_.settings());
}

void Session::notify(Notice notice) {
  const std::string& least = settings().values().client_min_messages;
  if (least != "error" && (least != "warning" || notice.severity == "WARNING") &&
      notices_.size() < kMostNotices) {
    notices_.push_back(std::move(notice));
  }
}

void Session::note_ended(std::string_view outline, int64_t started_at, const Completion& completion,
                         const Error* error, const Settings& server) {
  const Statistics& statistics = completion.statistics;
  outline = error && may_hide_value(outline, *error) ? "" : outline;
  engine_.history().add(
      {key().id, client_.login.user_name, settings().values().application_name,
       std::string(outline), started_at, statistics.elapsed_ms,
       error ? std::nullopt : completion.rows, error ? std::optional(error->state()) : std::nullopt,
       statistics.total(), statistics.spilled_bytes},
      server);
  if (Observer* observer = engine_.observer()) {
    observer->statement_ended(statistics, error);
  }
}

void Session::publish_state() {
  listed_.update(settings().values().application_name, block_.status(), block_.block_start_time());
}

Reader Session::as_reader(uint64_t commit_number, std::optional<std::vector<TableId>> tables) {
  const SessionSettings::Values& values = settings().values();
  return {key().id, values.session_authorization, values.application_name, commit_number,
          std::move(tables)};
}

void Session::let_go() {
  if (const Snapshot* kept = block_.let_go(); !kept) {
    as_reader_.reset();
  } else if (!as_reader_ || as_reader_->commit_number() != kept->commit_number) {
    as_reader_.emplace(engine_.readers(), as_reader(kept->commit_number, std::nullopt));
  }
}

}  // namespace winnow
