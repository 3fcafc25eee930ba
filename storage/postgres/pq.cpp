#include "storage/postgres/pq.h"

#include <array>
#include <cctype>

#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include "core/numeric/number.h"

namespace winnow::pq {
namespace {

using Clock = std::chrono::steady_clock;

std::string first_line(std::string_view message) {
  return std::string(message.substr(0, message.find('\n')));
}

std::string field_of(const PGresult* result, int code) {
  const char* text = PQresultErrorField(result, code);
  return text ? text : "";
}

/// No statement has a question mark for another purpose.
std::string number_arguments(std::string_view sql) {
  std::string numbered;
  for (size_t index = 0, count = 0; index < sql.size(); ++index) {
    if (sql[index] != '?') {
      numbered += sql[index];
    } else if (index + 1 < sql.size() && std::isdigit(sql[index + 1]) != 0) {
      numbered += '$';
    } else {
      numbered += fmt::format("${}", ++count);
    }
  }
  return numbered;
}

/// A password with a bare `/` or `@` spills into the parts that messages show.
bool may_hold_password(const PQconninfoOption& option) {
  const std::string_view name = option.keyword;
  const std::string_view value = option.val ? option.val : "";
  return name == "port"
             ? value.find_first_not_of("0123456789,") != std::string_view::npos
             : (name == "host" || name == "dbname") && value.find('@') != std::string_view::npos;
}

/// libpq's own complaint would repeat a part of it, which may be the password.
void require_connection_string(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  const PQconninfoOption* option = options.get();
  while (option && option->keyword && !may_hold_password(*option)) {
    ++option;
  }
  if (!option || option->keyword) {
    throw Error(sqlstate::kConfigFileError, "setting \"catalog.url\" is not a connection string")
        .with_hint(
            "Write postgresql://USER:PASSWORD@HOST/DATABASE, with special characters as %XX.");
  }
}

}  // namespace

class Connection::Cursor final : public sql::Cursor {
 public:
  Cursor(Connection& connection, const char* sql)
      : connection_(connection), sql_(number_arguments(sql)) {}

  void start(std::span<const sql::Argument> arguments) override {
    std::vector<std::string> texts(arguments.size());
    std::vector<const char*> values(arguments.size());
    for (size_t index = 0; index < arguments.size(); ++index) {
      const auto spell = [&]<typename T>(T value) {
        if constexpr (!std::is_same_v<T, std::monostate>) {
          texts[index] = fmt::to_string(value);
          values[index] = texts[index].c_str();
        }
      };
      std::visit(spell, arguments[index]);
    }
    result_ = connection_.receive(PQsendQueryParams(connection_.handle(), sql_.c_str(),
                                                    static_cast<int>(values.size()), nullptr,
                                                    values.data(), nullptr, nullptr, 0) != 0);
    row_ = -1;
  }

  bool next() override { return ++row_ < PQntuples(result_.get()); }

  int column_count() const override { return PQnfields(result_.get()); }
  bool is_null(int column) const override { return PQgetisnull(result_.get(), row_, column) != 0; }
  int64_t integer(int column) const override { return try_parse_integer(cell(column)).value_or(0); }
  double real(int column) const override { return try_parse_double(cell(column)).value_or(0); }
  std::string text(int column) const override { return std::string(cell(column)); }

 private:
  std::string_view cell(int column) const {
    const char* text = PQgetvalue(result_.get(), row_, column);
    WINNOW_CHECK(text != nullptr);
    return text;
  }

  Connection& connection_;
  std::string sql_;
  Result result_{nullptr, PQclear};
  int row_ = -1;
};

Connection::Connection(const CatalogSettings& settings, std::chrono::milliseconds patience)
    : handle_(nullptr, PQfinish), patience_(patience) {
  require_connection_string(settings.url);
  // What the URL says beats those before it, and not those after.
  const std::string seconds = std::to_string(settings.lease / std::chrono::seconds(1));
  const std::string milliseconds = std::to_string(patience.count());
  const auto keys = std::to_array<const char*>({"connect_timeout", "tcp_user_timeout",
                                                "fallback_application_name", "target_session_attrs",
                                                "dbname", "client_encoding", nullptr});
  const auto values =
      std::to_array<const char*>({seconds.c_str(), milliseconds.c_str(), "winnow", "read-write",
                                  settings.url.c_str(), "UTF8", nullptr});
  handle_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
  const auto or_empty = [](const char* text) { return text ? text : ""; };
  name_ =
      fmt::format("{}:{}/{}/{}", or_empty(PQhost(handle_.get())), or_empty(PQport(handle_.get())),
                  or_empty(PQdb(handle_.get())), settings.schema);
  if (PQstatus(handle_.get()) != CONNECTION_OK) {
    break_off(PQerrorMessage(handle_.get()));
  }
  PQsetNoticeProcessor(handle(), [](void* /*argument*/, const char* /*notice*/) {}, nullptr);

  sql::Statement(*this, R"(
    SELECT set_config('search_path', quote_ident(?), false),
           set_config('idle_in_transaction_session_timeout', ?, false),
           set_config('default_transaction_isolation', 'read committed', false),
           set_config('extra_float_digits', '3', false),
           set_config('jit', 'off', false),
           CASE WHEN current_setting('synchronous_commit') = 'off'
                THEN set_config('synchronous_commit', 'on', false) END)")
      .run(settings.schema, settings.lease.count());
}

void Connection::execute(const char* sql) {
  receive(PQsendQuery(handle(), sql) != 0);
}

std::unique_ptr<sql::Cursor> Connection::prepare(const char* sql) {
  return std::make_unique<Cursor>(*this, sql);
}

void Connection::roll_back() noexcept {
  try {
    if (handle_ && PQtransactionStatus(handle_.get()) != PQTRANS_IDLE) {
      execute("ROLLBACK");
    }
  } catch (const std::exception&) {
    handle_.reset();
  }
}

PGconn* Connection::handle() {
  if (!handle_) {
    break_off("the connection was lost");
  }
  return handle_.get();
}

Connection::Result Connection::receive(bool was_sent) {
  const Clock::time_point deadline = Clock::now() + patience_;
  Result last(nullptr, PQclear);
  while (was_sent && await_input(deadline)) {
    PGresult* next = PQgetResult(handle());
    if (!next) {
      break;
    }
    if (!last || PQresultStatus(last.get()) != PGRES_FATAL_ERROR) {
      last.reset(next);
    } else {
      PQclear(next);
    }
  }

  const std::string message = field_of(last.get(), PG_DIAG_MESSAGE_PRIMARY);
  if (!last || PQstatus(handle()) != CONNECTION_OK || PQisBusy(handle()) != 0 ||
      field_of(last.get(), PG_DIAG_SEVERITY_NONLOCALIZED) == "FATAL") {
    break_off(message.empty() ? PQerrorMessage(handle()) : message);
  }
  if (PQresultStatus(last.get()) == PGRES_FATAL_ERROR) {
    // Classes 40, 53 and 57 are of conflicts, resources and operators. All those may pass.
    const std::string kind = field_of(last.get(), PG_DIAG_SQLSTATE).substr(0, 2);
    throw Error(kind == "40" || kind == "53" || kind == "57" ? sqlstate::kCannotConnectNow
                                                             : sqlstate::kIoError,
                "the catalog \"{}\" failed: {}", name_, message);
  }
  return last;
}

// A process that was paused wakes past the deadline, so what has arrived is read first.
bool Connection::await_input(Clock::time_point deadline) {
  while (PQisBusy(handle()) != 0) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    pollfd socket{PQsocket(handle()), POLLIN, 0};
    if (::poll(&socket, 1, static_cast<int>(std::max<int64_t>(left.count(), 0))) == 0) {
      break_off(fmt::format("it gave no answer for {} ms", patience_.count()));
    }
    if (PQconsumeInput(handle()) == 0) {
      return false;
    }
  }
  return true;
}

void Connection::break_off(std::string_view cause) {
  const std::string line = first_line(cause);
  handle_.reset();
  throw Error(sqlstate::kCannotConnectNow, "the catalog \"{}\" cannot be reached: {}", name_, line);
}

Pool::Loan Pool::borrow(bool& was_idle) {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [this] { return free_count_ > 0; });
  --free_count_;
  std::unique_ptr<Connection> connection;
  was_idle = !idle_.empty();
  if (was_idle) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();

  try {
    connection =
        was_idle ? std::move(connection) : std::make_unique<Connection>(settings_, patience_);
  } catch (...) {
    take_back(nullptr);
    throw;
  }
  return {connection.release(),
          [this](Connection* lent) { take_back(std::unique_ptr<Connection>(lent)); }};
}

void Pool::take_back(std::unique_ptr<Connection> connection) {
  if (connection) {
    connection->roll_back();
  }
  const std::lock_guard lock(mutex_);
  if (connection && !connection->is_broken()) {
    idle_.push_back(std::move(connection));
  } else {
    idle_.clear();  // What broke one has most likely broken all.
  }
  ++free_count_;
  returned_.notify_one();
}

std::string array_of(std::span<const uint64_t> numbers) {
  return fmt::format("{{{}}}", fmt::join(numbers, ","));
}

std::vector<uint64_t> first_column_of(sql::Statement& rows) {
  std::vector<uint64_t> numbers;
  while (rows.next()) {
    numbers.push_back(rows.integer(0));
  }
  return numbers;
}

}  // namespace winnow::pq
