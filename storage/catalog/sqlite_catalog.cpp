#include "storage/catalog/sqlite_catalog.h"

#include <fcntl.h>
#include <sqlite3.h>

#include "core/hash.h"
#include "core/text_form.h"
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
    id INTEGER NOT NULL, name TEXT NOT NULL, time_column INTEGER, false_rate_pct REAL,
    last_column_id INTEGER NOT NULL, rewrite_count INTEGER NOT NULL,
    query TEXT, time_zone TEXT, written_at INTEGER, height INTEGER,
    added INTEGER NOT NULL, retired INTEGER, PRIMARY KEY (id, added));
  CREATE TABLE columns (
    table_id INTEGER NOT NULL, id INTEGER NOT NULL, name TEXT NOT NULL, type INTEGER NOT NULL,
    is_indexed INTEGER NOT NULL, not_null INTEGER NOT NULL, precision INTEGER, scale INTEGER,
    default_value TEXT, time_zone TEXT, written_at INTEGER, absent_value TEXT,
    added INTEGER NOT NULL, retired INTEGER, PRIMARY KEY (table_id, id, added));
  CREATE TABLE view_inputs (
    view_id INTEGER NOT NULL, table_id INTEGER NOT NULL, table_name TEXT NOT NULL,
    column_id INTEGER NOT NULL, column_name TEXT NOT NULL, type INTEGER NOT NULL,
    is_read INTEGER NOT NULL,
    added INTEGER NOT NULL, retired INTEGER, PRIMARY KEY (view_id, table_id, column_id, added));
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

/// From three columns in a row.
std::optional<StoredSql> optional_sql(const Statement& row, int first) {
  if (row.is_null(first)) {
    return std::nullopt;
  }
  return StoredSql{row.text(first), row.text(first + 1), row.integer(first + 2)};
}

/// A member of something that may be absent.
template <typename Whole, typename Part>
std::optional<Part> part_of(const std::optional<Whole>& whole, Part Whole::* member) {
  return whole ? std::optional((*whole).*member) : std::nullopt;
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
      for (const TableId table : commit.retired_tables) {
        retire_table(table, commit.number);
      }
      for (const TableSchema& table : commit.added_tables) {
        add_table(table, commit.number);
      }
      record_partitions(commit);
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
        DELETE FROM view_inputs WHERE retired IS NOT NULL;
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
    for (const char* table : {"tables", "columns", "view_inputs", "partitions"}) {
      Statement rows(connection_,
                     fmt::format("SELECT * FROM {} WHERE {}", table, condition).c_str());
      while (rows.next()) {
        std::string values;
        for (int column = 0; column + 1 < rows.column_count(); ++column) {
          put_string(rows.text(column), values);
          put_fixed(rows.is_null(column), values);
        }
        sum += hash_key(values);
      }
    }
    return sum;
  }

  std::vector<TableSchema> load_tables(uint64_t commit_number) {
    Statement rows(connection_, R"(
      SELECT id, name, time_column, false_rate_pct, last_column_id, rewrite_count,
             query, time_zone, written_at, height FROM tables
      WHERE added <= ?1 AND (retired IS NULL OR retired > ?1))");
    std::vector<TableSchema> tables;
    for (rows.with(commit_number); rows.next();) {
      TableSchema& table = tables.emplace_back();
      table.id = rows.integer(0);
      table.name = rows.text(1);
      table.time_column = optional_integer(rows, 2);
      table.false_rate_pct = rows.is_null(3) ? std::nullopt : std::optional(rows.real(3));
      table.last_column_id = static_cast<ColumnId>(rows.integer(4));
      table.rewrite_count = static_cast<uint32_t>(rows.integer(5));
      table.columns = load_columns(table.id, commit_number);
      if (const std::optional<StoredSql> query = optional_sql(rows, 6)) {
        table.view = {*query, static_cast<uint32_t>(rows.integer(9)),
                      load_inputs(table.id, commit_number)};
      }
    }
    return tables;
  }

  std::vector<ColumnSchema> load_columns(TableId table, uint64_t commit_number) {
    Statement rows(connection_, R"(
      SELECT id, name, type, is_indexed, not_null, precision, scale,
             default_value, time_zone, written_at, absent_value FROM columns
      WHERE table_id = ?2 AND added <= ?1 AND (retired IS NULL OR retired > ?1) ORDER BY id)");
    std::vector<ColumnSchema> columns;
    for (rows.with(commit_number, table); rows.next();) {
      columns.push_back({.id = static_cast<ColumnId>(rows.integer(0)),
                         .name = rows.text(1),
                         .type = type_in(rows, 2),
                         .indexed = rows.integer(3) != 0,
                         .not_null = rows.integer(4) != 0,
                         .default_value = optional_sql(rows, 7)});
      if (!rows.is_null(5)) {
        columns.back().modifier = {static_cast<int32_t>(rows.integer(5)),
                                   static_cast<int32_t>(rows.integer(6))};
      }
      if (!rows.is_null(10)) {
        columns.back().absent_value = parse_value(rows.text(10), columns.back().type, TimeZone());
      }
    }
    return columns;
  }

  std::vector<ViewDefinition::Input> load_inputs(TableId view, uint64_t commit_number) {
    Statement rows(connection_, R"(
      SELECT table_id, table_name, column_id, column_name, type, is_read FROM view_inputs
      WHERE view_id = ?2 AND added <= ?1 AND (retired IS NULL OR retired > ?1)
      ORDER BY table_id, column_id)");
    std::vector<ViewDefinition::Input> inputs;
    for (rows.with(commit_number, view); rows.next();) {
      inputs.push_back({static_cast<TableId>(rows.integer(0)), rows.text(1),
                        static_cast<ColumnId>(rows.integer(2)), rows.text(3), type_in(rows, 4),
                        rows.integer(5) != 0});
    }
    return inputs;
  }

  Type type_in(const Statement& row, int column) const {
    const std::optional<Type> type = Type::from_number(row.integer(column));
    if (!type) {
      throw damaged("a column has an unknown type");
    }
    return *type;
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

  void add_table(const TableSchema& table, uint64_t commit_number) {
    const std::optional<StoredSql> query = part_of(table.view, &ViewDefinition::query);
    Statement(connection_, "INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)")
        .run(table.id, table.name, table.time_column, table.false_rate_pct, table.last_column_id,
             table.rewrite_count, part_of(query, &StoredSql::text),
             part_of(query, &StoredSql::time_zone), part_of(query, &StoredSql::written_at),
             part_of(table.view, &ViewDefinition::height), commit_number);

    Statement insert_column(
        connection_, "INSERT INTO columns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)");
    for (const ColumnSchema& column : table.columns) {
      const std::optional<StoredSql>& sql = column.default_value;
      const auto absent = column.absent_value
                              ? std::optional(format_value(*column.absent_value, TimeZone()))
                              : std::nullopt;
      insert_column.run(table.id, column.id, column.name, number_of(column.type), column.indexed,
                        column.not_null, part_of(column.modifier, &TypeModifier::precision),
                        part_of(column.modifier, &TypeModifier::scale),
                        part_of(sql, &StoredSql::text), part_of(sql, &StoredSql::time_zone),
                        part_of(sql, &StoredSql::written_at), absent, commit_number);
    }

    if (table.view) {
      Statement insert_input(connection_,
                             "INSERT INTO view_inputs VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)");
      for (const ViewDefinition::Input& input : table.view->inputs) {
        insert_input.run(table.id, input.table, input.table_name, input.column, input.column_name,
                         number_of(input.type), input.is_read, commit_number);
      }
    }
  }

  void retire_table(TableId table, uint64_t commit_number) {
    for (const char* sql :
         {"UPDATE tables SET retired = ? WHERE id = ? AND retired IS NULL",
          "UPDATE columns SET retired = ? WHERE table_id = ? AND retired IS NULL",
          "UPDATE view_inputs SET retired = ? WHERE view_id = ? AND retired IS NULL"}) {
      Statement(connection_, sql).run(commit_number, table);
    }
  }

  /// One commit may both add and retire a partition.
  void record_partitions(const CatalogCommit& commit) {
    Statement add_partition(connection_,
                            "INSERT INTO partitions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)");
    for (const auto& [table, record] : commit.added_partitions) {
      add_partition.run(record.id, table, record.format_version, record.row_count, record.min_time,
                        record.max_time, record.manifest_bytes, record.index_bytes,
                        record.data_bytes, commit.number);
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
