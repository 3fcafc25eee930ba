#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "config/settings.h"
#include "core/error.h"
#include "storage/catalog/sql.h"

struct pg_conn;    // NOLINT(readability-identifier-naming): it is libpq's.
struct pg_result;  // NOLINT(readability-identifier-naming): likewise.

/// libpq with ownership, exceptions and time-outs. A database that cannot be reached is 57P03.
namespace winnow::pq {

/// Its tables are those of the settings' schema. PostgreSQL ends it if it is idle in a transaction
/// for as long as a lease, so a server that is paused holds no lock for longer.
class Connection final : public sql::Connection {
 public:
  /// An answer that takes longer than `patience` breaks it.
  Connection(const CatalogSettings& settings, std::chrono::milliseconds patience);

  const std::string& name() const override { return name_; }
  void execute(const char* sql) override;
  std::unique_ptr<sql::Cursor> prepare(const char* sql) override;
  void roll_back() noexcept override;

  bool is_broken() const { return !handle_; }

 private:
  class Cursor;
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  pg_conn* handle();
  /// The last of the results of what has been sent.
  Result receive(bool was_sent);
  bool await_input(std::chrono::steady_clock::time_point deadline);
  [[noreturn]] void break_off(std::string_view cause);

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> handle_;
  std::chrono::milliseconds patience_;
  std::string name_;
};

/// Opens connections as they are needed, up to a number. Thread-safe.
class Pool {
 public:
  /// It goes back to the pool on destruction, out of any transaction.
  using Loan = std::shared_ptr<Connection>;

  Pool(CatalogSettings settings, size_t size, std::chrono::milliseconds patience)
      : settings_(std::move(settings)), patience_(patience), free_count_(size) {}

  /// Calls `work(loan)`. A connection that has lain idle may prove to be dead, as after a restart
  /// of PostgreSQL, and `work` is then called again with a new one.
  template <typename Work>
  auto run(Work work) {
    bool was_idle = false;
    Loan loan = borrow(was_idle);
    try {
      return work(loan);
    } catch (const Error&) {
      if (!was_idle || !loan->is_broken()) {
        throw;
      }
    }
    loan.reset();
    return work(borrow(was_idle));
  }

 private:
  Loan borrow(bool& was_idle);
  void take_back(std::unique_ptr<Connection> connection);

  const CatalogSettings settings_;
  const std::chrono::milliseconds patience_;
  std::mutex mutex_;
  std::condition_variable returned_;
  // Both guarded by mutex_.
  std::vector<std::unique_ptr<Connection>> idle_;
  size_t free_count_;
};

/// For an argument of the type bigint[].
std::string array_of(std::span<const uint64_t> numbers);
/// The first column of all the rows.
std::vector<uint64_t> first_column_of(sql::Statement& rows);

}  // namespace winnow::pq
