#include "storage/catalog/sqlite.h"

#include <cerrno>

#include <sqlite3.h>

#include "core/error.h"

namespace winnow::sqlite {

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

Statement::Statement(Connection& connection, const char* sql)
    : connection_(connection), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  connection.check(sqlite3_prepare_v2(connection.handle_.get(), sql, -1, &handle, nullptr));
  handle_.reset(handle);
}

bool Statement::next() {
  const int status = sqlite3_step(handle_.get());
  connection_.check(status);
  return status == SQLITE_ROW;
}

int64_t Statement::single_integer() {
  if (!next()) {
    throw Error(sqlstate::kDataCorrupted, "the catalog \"{}\" lacks a row", connection_.path());
  }
  return integer(0);
}

int Statement::column_count() const {
  return sqlite3_column_count(handle_.get());
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
}

int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

double Statement::real(int column) const {
  return sqlite3_column_double(handle_.get(), column);
}

std::string Statement::text(int column) const {
  const unsigned char* text = sqlite3_column_text(handle_.get(), column);
  return text ? reinterpret_cast<const char*>(text) : "";
}

void Statement::reset() {
  sqlite3_reset(handle_.get());
}

void Statement::bind_null(int number) {
  connection_.check(sqlite3_bind_null(handle_.get(), number));
}

void Statement::bind_integer(int number, int64_t value) {
  connection_.check(sqlite3_bind_int64(handle_.get(), number, value));
}

void Statement::bind(int number, double value) {
  connection_.check(sqlite3_bind_double(handle_.get(), number, value));
}

void Statement::bind(int number, std::string_view value) {
  connection_.check(sqlite3_bind_text64(handle_.get(), number, value.data(), value.size(),
                                        SQLITE_TRANSIENT, SQLITE_UTF8));
}

}  // namespace winnow::sqlite
