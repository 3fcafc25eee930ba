#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

/// What the catalogs need of a SQL database, so that SQLite and PostgreSQL share their statements.
/// An argument is written `?`, or by its number as `?1`.
namespace winnow::sql {

using Argument = std::variant<std::monostate, int64_t, double, std::string_view>;

class Cursor {
 public:
  virtual ~Cursor() = default;

  /// Runs the statement afresh.
  virtual void start(std::span<const Argument> arguments) = 0;
  /// Moves to the next row, if there is one.
  virtual bool next() = 0;

  virtual int column_count() const = 0;
  virtual bool is_null(int column) const = 0;
  virtual int64_t integer(int column) const = 0;
  virtual double real(int column) const = 0;
  virtual std::string text(int column) const = 0;
};

/// For one thread at a time. Every error names it.
class Connection {
 public:
  virtual ~Connection() = default;

  /// For messages. It has no secret.
  virtual const std::string& name() const = 0;

  /// Runs statements that take no arguments.
  virtual void execute(const char* sql) = 0;
  virtual std::unique_ptr<Cursor> prepare(const char* sql) = 0;
  /// It is no error if there is no transaction.
  virtual void roll_back() noexcept = 0;

  /// Runs `body` in a transaction that `begin` starts, and commits that unless `body` throws.
  template <typename Body>
  void in_transaction(const char* begin, Body body) {
    try {
      execute(begin);
      body();
      execute("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }
};

class Statement {
 public:
  Statement(Connection& connection, const char* sql)
      : connection_(connection), cursor_(connection.prepare(sql)) {}

  /// Starts the statement afresh. Follow it with next() to get the rows.
  template <typename... Arguments>
  Statement& with(const Arguments&... arguments) {
    cursor_->start(std::array<Argument, sizeof...(Arguments)>{to_argument(arguments)...});
    has_started_ = true;
    return *this;
  }

  /// Runs a statement that returns no rows.
  template <typename... Arguments>
  void run(const Arguments&... arguments) {
    with(arguments...).next();
  }

  /// Moves to the next row, if there is one.
  bool next();
  /// The first column of the first row, which must exist.
  int64_t single_integer();

  int column_count() const { return cursor_->column_count(); }
  bool is_null(int column) const { return cursor_->is_null(column); }
  int64_t integer(int column) const { return cursor_->integer(column); }
  double real(int column) const { return cursor_->real(column); }
  std::string text(int column) const { return cursor_->text(column); }
  std::optional<int64_t> optional_integer(int column) const;

 private:
  static Argument to_argument(double value) { return value; }
  static Argument to_argument(std::string_view value) { return value; }
  static Argument to_argument(std::integral auto value) { return static_cast<int64_t>(value); }
  template <typename T>
  static Argument to_argument(const std::optional<T>& value) {
    return value ? to_argument(*value) : Argument();
  }

  Connection& connection_;
  std::unique_ptr<Cursor> cursor_;
  bool has_started_ = false;
};

}  // namespace winnow::sql
