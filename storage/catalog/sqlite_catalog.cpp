#include "storage/catalog/sqlite_catalog.h"

#include <array>

#include <fcntl.h>
#include <sqlite3.h>

#include "core/hash.h"
#include "storage/catalog/audit_rows.h"
#include "storage/catalog/catalog_rows.h"
#include "storage/catalog/commit_mark.h"
#include "storage/catalog/sqlite.h"
#include "storage/encoding/bytes.h"
#include "storage/files/descriptor.h"
#include "storage/format/partition_files.h"

namespace winnow {
namespace {

namespace fs = std::filesystem;
using sql::Statement;

constexpr int64_t kCatalogVersion = 3;

/// Those whose rows are added and retired by commits.
constexpr std::array kVersionedTables = {"tables", "columns", "view_inputs", "partitions",
                                         "vectors"};

/// Format 1, from which upgrade leads on.
constexpr const char* kSchema = R"(
  CREATE TABLE ids (next_id INTEGER NOT NULL);
  CREATE TABLE commits (number INTEGER PRIMARY KEY, token TEXT NOT NULL, digest INTEGER NOT NULL);
  CREATE TABLE tables (
    id INTEGER NOT NULL, name TEXT NOT NULL, time_column INTEGER, false_rate_pct REAL,
    last_column_id INTEGER NOT NULL, rewrite_count INTEGER NOT NULL,
    retention TEXT, columns_dropped_at INTEGER,
    drifts INTEGER NOT NULL, deduplicates INTEGER NOT NULL,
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
    id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL, place INTEGER NOT NULL,
    format_version INTEGER NOT NULL, row_count INTEGER NOT NULL, min_time INTEGER, max_time INTEGER,
    manifest_bytes INTEGER NOT NULL, index_bytes INTEGER NOT NULL, data_bytes INTEGER NOT NULL,
    added INTEGER NOT NULL, retired INTEGER);
  CREATE INDEX partitions_added ON partitions (added);
  CREATE INDEX partitions_retired ON partitions (retired) WHERE retired IS NOT NULL;
  CREATE TABLE vectors (
    partition_id INTEGER NOT NULL, file_id INTEGER NOT NULL, frame_offset INTEGER NOT NULL,
    payload_bytes INTEGER NOT NULL, checksum INTEGER NOT NULL, row_count INTEGER NOT NULL,
    deleted_at INTEGER NOT NULL,
    added INTEGER NOT NULL, retired INTEGER, PRIMARY KEY (partition_id, added)) WITHOUT ROWID;
  CREATE INDEX vectors_added ON vectors (added);
  CREATE INDEX vectors_retired ON vectors (retired) WHERE retired IS NOT NULL;
  CREATE TABLE receipts (
    table_id INTEGER NOT NULL, key_digest TEXT NOT NULL, body_digest TEXT NOT NULL,
    row_count INTEGER NOT NULL, rejected_rows INTEGER NOT NULL, extra_values INTEGER NOT NULL,
    replaced_characters INTEGER NOT NULL, expires_at INTEGER NOT NULL,
    PRIMARY KEY (table_id, key_digest)) WITHOUT ROWID;
  CREATE INDEX receipts_expiry ON receipts (expires_at);
  INSERT INTO ids VALUES (1);
  INSERT INTO commits VALUES (0, '', 0);
  PRAGMA user_version = 1;
)";

constexpr const char* kToFormat2 = R"(
  CREATE TABLE audit (
    number INTEGER PRIMARY KEY, user_name TEXT NOT NULL, command TEXT NOT NULL,
    table_id INTEGER NOT NULL, table_name TEXT NOT NULL, row_count INTEGER NOT NULL,
    at INTEGER NOT NULL, erased_at INTEGER);
)";

constexpr const char* kToFormat3 = R"(
  CREATE TABLE identity (database_id TEXT NOT NULL);
  INSERT INTO identity VALUES (lower(hex(randomblob(16))));
  CREATE TABLE runs (first_commit INTEGER PRIMARY KEY, token TEXT NOT NULL);
  PRAGMA user_version = 3;
)";

/// SQLite has no checksums of values. This is the sum of a hash of each row that meets
/// `condition`, but for its last column, `retired`; so a commit can add and subtract its own.
uint64_t digest_of(sql::Connection& connection, const std::string& condition) {
  uint64_t sum = 0;
  for (const char* table : kVersionedTables) {
    Statement rows(connection, fmt::format("SELECT * FROM {} WHERE {}", table, condition).c_str());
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

std::unique_ptr<Descriptor> lock_folder(const fs::path& folder) {
  auto lock = std::make_unique<Descriptor>(make_folder(folder) / "lock", O_RDWR | O_CREAT);
  if (!lock->try_lock()) {
    throw Error(sqlstate::kObjectInUse,
                "the data folder \"{}\" is locked: it is in use by another server",
                folder.string());
  }
  return lock;
}

class SqliteCatalog final : public Catalog {
 public:
  SqliteCatalog(const fs::path& folder, std::string_view file_name, CatalogAccess access)
      : lock_(access == CatalogAccess::kOwn ? lock_folder(folder) : nullptr),
        connection_(folder / file_name,
                    lock_ ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY),
        mark_(folder) {
    const int64_t version = Statement(connection_, "PRAGMA user_version").single_integer();
    if (version > kCatalogVersion) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "the catalog \"{}\" is in format {}, and this version of Winnow reads up to {}",
                  connection_.name(), version, kCatalogVersion);
    }
    // A new catalog would take every partition for an orphan.
    if (version == 0 && (!lock_ || fs::exists(folder / kPartitionsFolder))) {
      throw Error(sqlstate::kDataCorrupted,
                  "the catalog \"{}\" is missing or empty, and the partitions beside it need it",
                  connection_.name());
    }
    if (lock_) {
      connection_.execute(
          "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY");
    }
    if (version == 0) {
      write([&] { connection_.execute(kSchema); });
      Descriptor(folder, O_RDONLY | O_DIRECTORY).sync();
    }
    if (lock_ && version < kCatalogVersion) {
      upgrade(version);
    }
  }

  uint64_t last_commit_number() override { return load_last_commit_number(connection_); }

  CatalogState load(uint64_t commit_number) override {
    CatalogState state;
    connection_.in_transaction("BEGIN", [&] { state = load_rows(connection_, 0, commit_number); });
    return state;
  }

  void commit(const CatalogCommit& commit) override {
    write([&] {
      record_commit(connection_, commit, /*begins_run=*/!has_committed_);
      const uint64_t digest = last_digest() + 1 +
                              digest_of(connection_, fmt::format("added = {}", commit.number)) -
                              digest_of(connection_, fmt::format("retired = {}", commit.number));
      Statement(connection_, "INSERT INTO commits VALUES (?, ?, ?)")
          .run(commit.number, commit.token, digest);
    });
    has_committed_ = true;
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

  std::optional<Receipt> find_receipt(TableId table, const std::string& key_digest) override {
    return load_receipt(connection_, table, key_digest);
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
      for (const char* table : kVersionedTables) {
        connection_.execute(fmt::format("DELETE FROM {} WHERE retired IS NOT NULL", table).c_str());
      }
      drop_expired_receipts(connection_);
      connection_.execute("DELETE FROM commits WHERE number < (SELECT max(number) FROM commits)");
    });
  }

  // SQLite leaves old values in the gaps of its pages, and old pages in its log.
  void erase_history() override {
    forget_history();
    connection_.execute("VACUUM");
    if (Statement(connection_, "PRAGMA wal_checkpoint(TRUNCATE)").single_integer() != 0) {
      throw Error(sqlstate::kObjectInUse,
                  "cannot empty the log of the catalog \"{}\": another program is reading it",
                  connection_.name());
    }
  }

  std::vector<AuditEntry> load_audit() override { return load_audit_rows(connection_); }

  void settle_audit(const OldestDeletions& remaining, int64_t kept_since) override {
    write([&] { settle_audit_rows(connection_, remaining, kept_since); });
  }

  CatalogCopy copy() override {
    CatalogCopy copy;
    connection_.in_transaction("BEGIN", [&] {
      copy = load_lineage(connection_);
      copy.sqlite_file = connection_.serialize();
    });
    return copy;
  }

  void verify() override {
    // Read first, since a server may be committing.
    const uint64_t marked = mark_.read();
    connection_.in_transaction("BEGIN", [&] {
      Statement check(connection_, "PRAGMA integrity_check");
      if (check.next() && check.text(0) != "ok") {
        throw damaged_catalog(connection_, check.text(0));
      }
      const uint64_t last = last_commit_number();
      if (last_digest() != last + digest_of(connection_, "retired IS NULL")) {
        throw damaged_catalog(connection_, "its rows do not match their digest");
      }
      require_unused_ids(connection_);
      if (marked > last) {
        throw damaged_catalog(
            connection_,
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

  void upgrade(int64_t version) {
    write([&] {
      if (version < 2) {
        connection_.execute(kToFormat2);
      }
      connection_.execute(kToFormat3);
    });
  }

  uint64_t last_digest() {
    return Statement(connection_, "SELECT digest FROM commits ORDER BY number DESC")
        .single_integer();
  }

  std::unique_ptr<Descriptor> lock_;  ///< Null for a reader. Released after the connection closes.
  sqlite::Connection connection_;
  CommitMark mark_;
  bool has_committed_ = false;
};

}  // namespace

std::unique_ptr<Catalog> open_sqlite_catalog(const std::string& data_dir, CatalogAccess access) {
  return std::make_unique<SqliteCatalog>(data_dir, kCatalogFile, access);
}

std::unique_ptr<Catalog> open_catalog_copy(const std::string& folder, std::string_view file_name) {
  return std::make_unique<SqliteCatalog>(folder, file_name, CatalogAccess::kRead);
}

CatalogImage read_sqlite_image(const std::string& data_dir) {
  sqlite::Connection connection(fs::path(data_dir) / kCatalogFile, SQLITE_OPEN_READONLY);
  CatalogImage image;
  connection.in_transaction("BEGIN", [&] { image = load_image(connection); });
  return image;
}

CatalogCopy copy_of(const CatalogImage& image) {
  sqlite::Connection connection(":memory:", SQLITE_OPEN_READWRITE);
  for (const char* step : {kSchema, kToFormat2, kToFormat3}) {
    connection.execute(step);
  }
  connection.execute("DELETE FROM ids; DELETE FROM commits; DELETE FROM identity; VACUUM");
  record_image(connection, image);
  const CatalogCommit& last = image.contents;
  Statement(connection, "INSERT INTO commits VALUES (?, ?, ?)")
      .run(last.number, last.token, last.number + digest_of(connection, "retired IS NULL"));
  return {image.database_id, image.runs, connection.serialize()};
}

}  // namespace winnow
