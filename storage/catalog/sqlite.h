#pragma once

#include <memory>
#include <string>

#include "storage/catalog/sql.h"

struct sqlite3;

/// SQLite's C interface with ownership and exceptions.
namespace winnow::sqlite {

class Connection final : public sql::Connection {
 public:
  /// `flags` are those of sqlite3_open_v2.
  Connection(std::string path, int flags);

  const std::string& name() const override { return path_; }
  void execute(const char* sql) override;
  std::unique_ptr<sql::Cursor> prepare(const char* sql) override;
  void roll_back() noexcept override;

  /// The database as one file, with all that its log holds.
  std::string serialize();

 private:
  class Cursor;

  void check(int status) const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace winnow::sqlite
