#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

/// SQLite's C interface with ownership and exceptions. Every error names the file.
namespace winnow::sqlite {

class Connection {
 public:
  /// `flags` are those of sqlite3_open_v2.
  Connection(std::string path, int flags);

  const std::string& path() const { return path_; }

  /// Runs statements that take no arguments.
  void execute(const char* sql);

  /// The database as one file, with all that its log holds.
  std::string serialize();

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

 private:
  friend class Statement;

  void check(int status) const;
  void roll_back() noexcept;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  Statement(Connection& connection, const char* sql);

  /// Starts the statement afresh. Follow it with next() to get the rows.
  template <typename... Arguments>
  Statement& with(const Arguments&... arguments) {
    reset();
    [[maybe_unused]] int number = 0;
    (bind(++number, arguments), ...);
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

  int column_count() const;
  bool is_null(int column) const;
  int64_t integer(int column) const;
  double real(int column) const;
  std::string text(int column) const;

 private:
  void reset();
  void bind_null(int number);
  void bind_integer(int number, int64_t value);
  void bind(int number, double value);
  void bind(int number, std::string_view value);
  void bind(int number, std::integral auto value) {
    bind_integer(number, static_cast<int64_t>(value));
  }
  template <typename T>
  void bind(int number, const std::optional<T>& value) {
    value ? bind(number, *value) : bind_null(number);
  }

  Connection& connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace winnow::sqlite
