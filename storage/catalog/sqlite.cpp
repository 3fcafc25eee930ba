#include "storage/catalog/sqlite.h"

#include <cerrno>

#include <sqlite3.h>

#include "core/error.h"

namespace winnow::sqlite {

class Connection::Cursor final : public sql::Cursor {
 public:
  Cursor(const Connection& connection, const char* sql)
      : connection_(connection), handle_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* handle = nullptr;
    connection.check(sqlite3_prepare_v2(connection.handle_.get(), sql, -1, &handle, nullptr));
    handle_.reset(handle);
  }

  void start(std::span<const sql::Argument> arguments) override {
    sqlite3_reset(handle_.get());
    for (int number = 1; const sql::Argument& argument : arguments) {
      connection_.check(std::visit([&](auto value) { return bind(number++, value); }, argument));
    }
  }

  bool next() override {
    const int status = sqlite3_step(handle_.get());
    connection_.check(status);
    return status == SQLITE_ROW;
  }

  int column_count() const override { return sqlite3_column_count(handle_.get()); }
  bool is_null(int column) const override {
    return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
  }
  int64_t integer(int column) const override { return sqlite3_column_int64(handle_.get(), column); }
  double real(int column) const override { return sqlite3_column_double(handle_.get(), column); }
  std::string text(int column) const override {
    const unsigned char* text = sqlite3_column_text(handle_.get(), column);
    return text ? reinterpret_cast<const char*>(text) : "";
  }

 private:
  int bind(int number, std::monostate /*null*/) { return sqlite3_bind_null(handle_.get(), number); }
  int bind(int number, int64_t value) { return sqlite3_bind_int64(handle_.get(), number, value); }
  int bind(int number, double value) { return sqlite3_bind_double(handle_.get(), number, value); }
  int bind(int number, std::string_view value) {
    return sqlite3_bind_text64(handle_.get(), number, value.data(), value.size(), SQLITE_TRANSIENT,
                               SQLITE_UTF8);
  }

  const Connection& connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

Connection::Connection(std::string path, int flags)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close_v2) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(path_.c_str(), &handle, flags, nullptr);
  handle_.reset(handle);
  check(status);

  // `winnow check` may be reading.
  constexpr int kBusyTimeoutMs = 10'000;
  check(sqlite3_busy_timeout(handle, kBusyTimeoutMs));
}

void Connection::execute(const char* sql) {
  check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
}

std::string Connection::serialize() {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      sqlite3_serialize(handle_.get(), "main", &size, 0), sqlite3_free);
  if (!bytes) {
    throw Error(sqlstate::kIoError, "the catalog \"{}\" could not be copied", path_);
  }
  std::string file(reinterpret_cast<const char*>(bytes.get()), size);

  // In WAL mode even a reader makes files beside it, which a read-only disk would refuse.
  constexpr size_t kJournalModeOffset = 18;
  file.replace(kJournalModeOffset, 2, "\1\1");
  return file;
}

void Connection::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) {
    return;
  }
  SqlState state = sqlstate::kIoError;
  // Some of SQLite's writes report a full disk as any other fault.
  const int cause =
      status == SQLITE_IOERR || status == SQLITE_CANTOPEN ? sqlite3_system_errno(handle_.get()) : 0;
  if (status == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT) {
    state = sqlstate::kDiskFull;
  } else if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) {
    state = sqlstate::kDataCorrupted;
  }
  throw Error(state, "the catalog \"{}\" failed: {}", path_, sqlite3_errmsg(handle_.get()));
}

// It fails where SQLite has rolled back already; any other fault shows at the next BEGIN.
void Connection::roll_back() noexcept {
  sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

std::unique_ptr<sql::Cursor> Connection::prepare(const char* sql) {
  return std::make_unique<Cursor>(*this, sql);
}

}  // namespace winnow::sqlite
