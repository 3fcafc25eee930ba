#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "parser/ast.h"
#include "server/session/portal.h"

namespace winnow {

/// What DECLARE makes: a query that FETCH runs a few rows at a time, and only forwards.
class SqlCursor {
 public:
  /// `declaration` is a DECLARE. `serial` places it among its transaction's savepoints.
  SqlCursor(std::shared_ptr<const ast::Statement> declaration, std::unique_ptr<Portal> portal,
            uint64_t serial)
      : declaration_(std::move(declaration)), portal_(std::move(portal)), serial_(serial) {}

  const ast::DeclareCursor& syntax() const {
    return std::get<ast::DeclareCursor>(declaration_->body);
  }
  const std::string& outline() const { return declaration_->outline; }
  const ResultColumns& columns() const { return portal_->columns(); }

  /// What is left of one FETCH or MOVE.
  struct Run {
    uint64_t rows_to_skip = 0;
    uint64_t rows_to_give = 0;
  };

  /// Throws if the cursor would have to go back.
  Run start(const ast::Fetch& fetch);
  void resume() { portal_->resume(); }
  /// The next of the run's rows, or nothing at its end.
  std::optional<Batch> next(Run& run);

 private:
  friend class SqlCursors;

  /// At most `count` rows; none only at the end of the query.
  Batch take(uint64_t count);

  std::shared_ptr<const ast::Statement> declaration_;
  std::unique_ptr<Portal> portal_;
  uint64_t serial_;
  bool is_committed_ = false;

  Batch batch_;
  size_t next_row_ = 0;
  uint64_t position_ = 0;  ///< The number of the last row taken.
};

/// A session's cursors, by name.
class SqlCursors {
 public:
  /// Throws 42P03 if the name is taken.
  void add(SqlCursor cursor);
  /// Null if there is none.
  SqlCursor* find(std::string_view name);
  /// Throws 34000 instead.
  SqlCursor& require(std::string_view name);
  void close(std::string_view name);
  void close_all() { cursors_.clear(); }

  /// Closes those that were not declared WITH HOLD.
  void commit();
  /// Closes those that the open transaction has declared after `serial`.
  void roll_back_to(uint64_t serial);

  const std::map<std::string, SqlCursor, std::less<>>& all() const { return cursors_; }

 private:
  std::map<std::string, SqlCursor, std::less<>> cursors_;
};

}  // namespace winnow
