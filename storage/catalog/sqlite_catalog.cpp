#include "storage/catalog/sqlite_catalog.h"

#include <fcntl.h>
#include <sqlite3.h>

#include "core/hash.h"
#include "storage/catalog/commit_mark.h"
#include "storage/catalog/sqlite.h"
#include "storage/encoding/bytes.h"
#include "storage/files/descriptor.h"
#include "storage/format/partition_files.h"

namespace winnow {
namespace {

namespace fs = std::filesystem;
using sqlite::Statement;

constexpr int64_t kCatalogVersion = 1;

constexpr const char* kSchema = R"(
  CREATE TABLE ids (next_id INTEGER NOT NULL);
  CREATE TABLE commits (number INTEGER PRIMARY KEY, token TEXT NOT NULL, digest INTEGER NOT NULL);
  CREATE TABLE tables (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, time_column INTEGER, false_rate_pct REAL,
    added INTEGER NOT NULL, retired INTEGER);
  CREATE TABLE columns (
    table_id INTEGER NOT NULL, id INTEGER NOT NULL, name TEXT NOT NULL, type INTEGER NOT NULL,
    is_indexed INTEGER NOT NULL, not_null INTEGER NOT NULL, precision INTEGER, scale INTEGER,
    added INTEGER NOT NULL, retired INTEGER, PRIMARY KEY (table_id, id, added));
  CREATE TABLE partitions (
    id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL, format_version INTEGER NOT NULL,
    row_count INTEGER NOT NULL, min_time INTEGER, max_time INTEGER,
    manifest_bytes INTEGER NOT NULL, index_bytes INTEGER NOT NULL, data_bytes INTEGER NOT NULL,
    added INTEGER NOT NULL, retired INTEGER);
  CREATE INDEX partitions_added ON partitions (added);
  CREATE INDEX partitions_retired ON partitions (retired) WHERE retired IS NOT NULL;
  INSERT INTO ids VALUES (1);
  INSERT INTO commits VALUES (0, '', 0);
  PRAGMA user_version = 1;
)";

std::optional<int64_t> optional_integer(const Statement& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional(row.integer(column));
}

std::unique_ptr<Descriptor> lock_folder(const fs::path& folder) {
  std::error_code cause;
  if (fs::create_directories(folder, cause)) {
    Descriptor(folder / "..", O_RDONLY | O_DIRECTORY).sync();
  } else if (cause) {
    throw file_error("create the data folder", folder, cause);
  }
  auto lock = std::make_unique<Descriptor>(folder / "lock", O_RDWR | O_CREAT);
  if (!lock->try_lock()) {
    throw Error(sqlstate::kObjectInUse,
                "the data folder \"{}\" is locked: it is in use by another server",
                folder.string());
  }
  return lock;
}

class SqliteCatalog final : public Catalog {
 public:
  SqliteCatalog(const fs::path& folder, CatalogAccess access)
      : lock_(access == CatalogAccess::kOwn ? lock_folder(folder) : nullptr),
        connection_(folder / "catalog.sqlite",
                    lock_ ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY),
        mark_(folder) {
    const int64_t version = Statement(connection_, "PRAGMA user_version").single_integer();
    if (version > kCatalogVersion) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "the catalog \"{}\" is in format {}, and this version of Winnow reads up to {}",
                  connection_.path(), version, kCatalogVersion);
    }
    // A new catalog would take every partition for an orphan.
    if (version == 0 && (!lock_ || fs::exists(folder / kPartitionsFolder))) {
      throw Error(sqlstate::kDataCorrupted,
                  "the catalog \"{}\" is missing or empty, and the partitions beside it need it",
                  connection_.path());
    }
    if (lock_) {
      connection_.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    }
    if (version == 0) {
      write([&] { connection_.execute(kSchema); });
      Descriptor(folder, O_RDONLY | O_DIRECTORY).sync();
    }
  }

  uint64_t last_commit_number() override {
    return Statement(connection_, "SELECT max(number) FROM commits").single_integer();
  }

  CatalogState load(uint64_t commit_number) override {
    CatalogState state;
    state.commit_number = commit_number;
    connection_.in_transaction("BEGIN", [&] {
      state.tables = load_tables(commit_number);
      state.partitions = load_partitions(commit_number);
    });
    return state;
  }

  void commit(const CatalogCommit& commit) override {
    write([&] {
      if (commit.number != last_commit_number() + 1) {
        throw Error(sqlstate::kSerializationFailure, "the catalog has moved on from commit {}",
                    commit.number - 1);
      }
      add_rows(commit);
      retire_rows(commit);
      const uint64_t digest = last_digest() + 1 +
                              digest_of(fmt::format("added = {}", commit.number)) -
                              digest_of(fmt::format("retired = {}", commit.number));
      Statement(connection_, "INSERT INTO commits VALUES (?, ?, ?)")
          .run(commit.number, commit.token, digest);
    });
    mark_.write(commit.number);
  }

  // A commit whose sync failed may still lie in the log, where recovery would find it. A later one
  // takes its place there, so the answer is read inside a transaction that writes.
  bool has_landed(const std::string& token) override {
    bool landed = false;
    write([&] {
      connection_.execute("UPDATE ids SET next_id = next_id + 1");
      landed = Statement(connection_, "SELECT 1 FROM commits WHERE token = ?").with(token).next();
    });
    return landed;
  }

  uint64_t reserve_ids(uint64_t count) override {
    uint64_t first = 0;
    write([&] {
      first = Statement(connection_, "SELECT next_id FROM ids").single_integer();
      Statement(connection_, "UPDATE ids SET next_id = ?").run(first + count);
    });
    return first;
  }

  void forget_history() override {
    write([&] {
      connection_.execute(R"(
        DELETE FROM tables WHERE retired IS NOT NULL;
        DELETE FROM columns WHERE retired IS NOT NULL;
        DELETE FROM partitions WHERE retired IS NOT NULL;
        DELETE FROM commits WHERE number < (SELECT max(number) FROM commits))");
    });
  }

  void verify() override {
    // Read first, since a server may be committing.
    const uint64_t marked = mark_.read();
    connection_.in_transaction("BEGIN", [&] {
      Statement check(connection_, "PRAGMA integrity_check");
      if (check.next() && check.text(0) != "ok") {
        throw damaged(check.text(0));
      }
      const uint64_t last = last_commit_number();
      if (last_digest() != last + digest_of("retired IS NULL")) {
        throw damaged("its rows do not match their digest");
      }
      if (Statement(connection_, R"(
            SELECT 1 FROM ids, (SELECT id FROM tables UNION ALL SELECT id FROM partitions)
            WHERE id >= next_id)")
              .next()) {
        throw damaged("it would give out an id again");
      }
      if (marked > last) {
        throw damaged(
            fmt::format("it ends at commit {}, and commit {} was made. Restore it with its -wal "
                        "file, or remove "
                        "\"{}\" to give up the rows of the commits between",
                        last, marked, mark_.path().string()));
      }
    });
  }

 private:
  template <typename Body>
  void write(Body body) {
    connection_.in_transaction("BEGIN IMMEDIATE", body);
  }

  Error damaged(std::string_view fault) const {
    return Error(sqlstate::kDataCorrupted, "the catalog \"{}\" is damaged: {}", connection_.path(),
                 fault);
  }

  uint64_t last_digest() {
    return Statement(connection_, "SELECT digest FROM commits ORDER BY number DESC")
        .single_integer();
  }

  /// SQLite has no checksums of values. This is the sum of a hash of each row that meets
  /// `condition`, but for its last column, `retired`; so a commit can add and subtract its own.
  uint64_t digest_of(const std::string& condition) {
    uint64_t sum = 0;
    for (const char* table : {"tables", "columns", "partitions"}) {
      Statement rows(connection_,
                     fmt::format("SELECT * FROM {} WHERE {}", table, condition).c_str());
      while (rows.next()) {
        std::string values;
        for (int column = 0; column + 1 < rows.column_count(); ++column) {
          put_string(rows.text(column), values);
        }
        sum += hash_key(values);
      }
    }
    return sum;
  }

  std::vector<TableSchema> load_tables(uint64_t commit_number) {
    Statement rows(connection_, R"(
      SELECT id, name, time_column, false_rate_pct FROM tables
      WHERE added <= ?1 AND (retired IS NULL OR retired > ?1))");
    std::vector<TableSchema> tables;
    for (rows.with(commit_number); rows.next();) {
      TableSchema& table = tables.emplace_back();
      table.id = rows.integer(0);
      table.name = rows.text(1);
      table.time_column = optional_integer(rows, 2);
      table.false_rate_pct = rows.is_null(3) ? std::nullopt : std::optional(rows.real(3));
      table.columns = load_columns(table.id, commit_number);
    }
    return tables;
  }

  std::vector<ColumnSchema> load_columns(TableId table, uint64_t commit_number) {
    Statement rows(connection_, R"(
      SELECT id, name, type, is_indexed, not_null, precision, scale FROM columns
      WHERE table_id = ?2 AND added <= ?1 AND (retired IS NULL OR retired > ?1) ORDER BY id)");
    std::vector<ColumnSchema> columns;
    for (rows.with(commit_number, table); rows.next();) {
      const std::optional<Type> type = Type::from_number(rows.integer(2));
      if (!type) {
        throw damaged("a column has an unknown type");
      }
      columns.push_back({.id = static_cast<ColumnId>(rows.integer(0)),
                         .name = rows.text(1),
                         .type = *type,
                         .indexed = rows.integer(3) != 0,
                         .not_null = rows.integer(4) != 0});
      if (!rows.is_null(5)) {
        columns.back().modifier = {static_cast<int32_t>(rows.integer(5)),
                                   static_cast<int32_t>(rows.integer(6))};
      }
    }
    return columns;
  }

  std::vector<TablePartition> load_partitions(uint64_t commit_number) {
    Statement rows(connection_, R"(
      SELECT table_id, id, format_version, row_count, min_time, max_time,
             manifest_bytes, index_bytes, data_bytes FROM partitions
      WHERE added <= ?1 AND (retired IS NULL OR retired > ?1) ORDER BY added, id)");
    std::vector<TablePartition> partitions;
    for (rows.with(commit_number); rows.next();) {
      auto& [table, record] = partitions.emplace_back();
      table = rows.integer(0);
      record.id = rows.integer(1);
      record.format_version = static_cast<uint32_t>(rows.integer(2));
      record.row_count = rows.integer(3);
      record.min_time = optional_integer(rows, 4);
      record.max_time = optional_integer(rows, 5);
      record.manifest_bytes = rows.integer(6);
      record.index_bytes = rows.integer(7);
      record.data_bytes = rows.integer(8);
    }
    return partitions;
  }

  void add_rows(const CatalogCommit& commit) {
    for (const TableSchema& table : commit.added_tables) {
      Statement(connection_, "INSERT INTO tables VALUES (?, ?, ?, ?, ?, NULL)")
          .run(table.id, table.name, table.time_column, table.false_rate_pct, commit.number);
      Statement add_column(connection_,
                           "INSERT INTO columns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)");
      for (const ColumnSchema& column : table.columns) {
        const std::optional<TypeModifier>& modifier = column.modifier;
        add_column.run(table.id, column.id, column.name, number_of(column.type), column.indexed,
                       column.not_null,
                       modifier ? std::optional(modifier->precision) : std::nullopt,
                       modifier ? std::optional(modifier->scale) : std::nullopt, commit.number);
      }
    }
    Statement add_partition(connection_,
                            "INSERT INTO partitions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)");
    for (const auto& [table, record] : commit.added_partitions) {
      add_partition.run(record.id, table, record.format_version, record.row_count, record.min_time,
                        record.max_time, record.manifest_bytes, record.index_bytes,
                        record.data_bytes, commit.number);
    }
  }

  void retire_rows(const CatalogCommit& commit) {
    for (const TableId table : commit.retired_tables) {
      Statement(connection_, "UPDATE tables SET retired = ? WHERE id = ?")
          .run(commit.number, table);
      Statement(connection_,
                "UPDATE columns SET retired = ? WHERE table_id = ? AND retired IS NULL")
          .run(commit.number, table);
    }
    Statement retire(connection_, "UPDATE partitions SET retired = ? WHERE id = ?");
    for (const PartitionId partition : commit.retired_partitions) {
      retire.run(commit.number, partition);
    }
  }

  std::unique_ptr<Descriptor> lock_;  ///< Null for a reader. Released after the connection closes.
  sqlite::Connection connection_;
  CommitMark mark_;
};

}  // namespace

std::unique_ptr<Catalog> open_sqlite_catalog(const std::string& data_dir, CatalogAccess access) {
  return std::make_unique<SqliteCatalog>(data_dir, access);
}

}  // namespace winnow
