#include "storage/postgres/postgres_catalog.h"

#include <absl/strings/escaping.h>

#include "storage/catalog/audit_rows.h"
#include "storage/catalog/catalog_rows.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/postgres/postgres_schema.h"

namespace winnow {
namespace {

using Loan = pq::Pool::Loan;

constexpr size_t kMostConnections = 6;
/// The lock may have to outwait several servers that were paused while they had it.
constexpr int kLeasesOfPatience = 4;

/// Those that a merge replaced earlier may hold copies of the rows that these have lost.
void record_removals(sql::Connection& connection,
                     std::span<const PendingRemovals::Retired> removals) {
  for (const auto& [table, deleted_at] : first_deletions_in(removals)) {
    sql::Statement(connection,
                   "UPDATE removals SET deleted_at = least(deleted_at, ?) WHERE table_id = ?")
        .run(deleted_at, table);
  }
  sql::Statement add(connection, "INSERT INTO removals VALUES (?, ?, ?, ?, ?)");
  for (const PendingRemovals::Retired& retired : removals) {
    add.run(retired.partition, retired.table, retired.table_name, retired.commit_number,
            retired.deleted_at);
  }
}

}  // namespace

Error lease_lost() {
  return Error(sqlstate::kSerializationFailure,
               "this server lost its lease meanwhile, and the others have gone on without it")
      .with_hint("Nothing was changed. Try again.")
      .exceeding("catalog.lease");
}

PostgresCatalog::PostgresCatalog(const CatalogSettings& settings)
    : settings_(settings), pool_(settings, kMostConnections, kLeasesOfPatience * settings.lease) {}

std::string PostgresCatalog::name() {
  return pool_.run([](const Loan& connection) { return connection->name(); });
}

std::optional<std::string> PostgresCatalog::database_id() {
  return pool_.run([](const Loan& connection) { return find_database_id(*connection); });
}

std::optional<std::string> PostgresCatalog::mark() {
  return pool_.run([](const Loan& connection) { return find_mark(*connection); });
}

void PostgresCatalog::create(const CatalogImage& image, const std::string& mark) {
  pool_.run(
      [&](const Loan& connection) { create_catalog(*connection, settings_.schema, image, mark); });
}

CatalogImage PostgresCatalog::image() {
  return pool_.run([](const Loan& connection) {
    connection->execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
    return load_image(*connection);
  });
}

PostgresCatalog::Lock PostgresCatalog::lock() {
  return pool_.run([](const Loan& connection) {
    connection->execute("BEGIN; SELECT pg_advisory_xact_lock('commits'::regclass::oid::bigint)");
    return connection;
  });
}

void PostgresCatalog::break_stalled_lock() {
  pool_.run([&](const Loan& connection) {
    sql::Statement(*connection, R"(
      SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
      WHERE locktype = 'advisory' AND granted AND datname = current_database()
        AND (classid, objid, objsubid) = (0, 'commits'::regclass::oid, 1)
        AND wait_event = 'ClientRead' AND state_change < now() - ? * interval '1 ms')")
        .run(settings_.lease.count());
  });
}

// The server's row is locked, so it cannot lose its lease, nor its files be taken for orphans,
// between the test and the commit.
void PostgresCatalog::commit(const Lock& lock, const CatalogCommit& commit,
                             const Attachments& attachments) {
  if (attachments.server != 0 &&
      !sql::Statement(*lock, "SELECT FROM servers WHERE id = ? FOR KEY SHARE")
           .with(attachments.server)
           .next()) {
    throw lease_lost();
  }
  record_commit(*lock, commit, /*begins_run=*/!has_committed_);
  record_removals(*lock, attachments.removals);
  sql::Statement(*lock, "INSERT INTO commits VALUES (?, ?, decode(?, 'hex'))")
      .run(commit.number, commit.token, absl::BytesToHexString(attachments.notes));
  try {
    lock->execute("COMMIT");
  } catch (const Error& error) {
    throw Error(sqlstate::kTransactionResolutionUnknown, "the outcome of commit {} is unknown: {}",
                commit.number, error.message());
  }
  has_committed_ = true;
}

// The lock waits for the transaction that is in doubt, if that is still open.
bool PostgresCatalog::has_landed(const std::string& token) {
  const Lock held = lock();
  return sql::Statement(*held, "SELECT FROM commits WHERE token = ?").with(token).next();
}

bool PostgresCatalog::has_landed(uint64_t number, const std::string& token) {
  const Lock held = lock();
  sql::Statement first(*held,
                       "SELECT number, token FROM commits WHERE number >= ? ORDER BY 1 LIMIT 1");
  if (!first.with(number).next()) {
    return false;
  }
  if (static_cast<uint64_t>(first.integer(0)) != number) {
    throw Error(sqlstate::kTransactionResolutionUnknown,
                "the outcome of commit {} has been forgotten", number);
  }
  return first.text(1) == token;
}

PostgresCatalog::News PostgresCatalog::news(uint64_t after, uint64_t through) {
  return pool_.run([&](const Loan& connection) {
    News news;
    CatalogCommit& change = news.change;
    change.number = through;
    change.add(load_rows(*connection, after, through));

    sql::Statement retired(*connection, R"(
      SELECT 0, id FROM tables WHERE added <= ?1 AND retired > ?1 AND retired <= ?2 UNION ALL
      SELECT 1, id FROM partitions WHERE added <= ?1 AND retired > ?1 AND retired <= ?2 UNION ALL
      SELECT 2, partition_id FROM vectors WHERE added <= ?1 AND retired > ?1 AND retired <= ?2)");
    const std::array lists = {&change.retired_tables, &change.retired_partitions,
                              &change.retired_vectors};
    for (retired.with(after, through); retired.next();) {
      lists.at(retired.integer(0))->push_back(retired.integer(1));
    }

    sql::Statement notes(*connection, R"(
      SELECT number, encode(notes, 'hex') FROM commits
      WHERE number > ? AND number <= ? AND notes <> '' ORDER BY number)");
    for (notes.with(after, through); notes.next();) {
      news.notes.emplace_back(notes.integer(0), absl::HexStringToBytes(notes.text(1)));
    }
    return news;
  });
}

std::optional<int64_t> PostgresCatalog::oldest_unerased() {
  return pool_.run([](const Loan& connection) {
    sql::Statement oldest(*connection, "SELECT min(at) FROM audit WHERE erased_at IS NULL");
    oldest.next();
    return oldest.optional_integer(0);
  });
}

uint64_t PostgresCatalog::last_commit_number() {
  return pool_.run([](const Loan& connection) { return load_last_commit_number(*connection); });
}

CatalogState PostgresCatalog::load(uint64_t commit_number) {
  return pool_.run([&](const Loan& connection) {
    connection->execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
    return load_rows(*connection, 0, commit_number);
  });
}

std::optional<Receipt> PostgresCatalog::find_receipt(TableId table, const std::string& key_digest) {
  return pool_.run(
      [&](const Loan& connection) { return load_receipt(*connection, table, key_digest); });
}

uint64_t PostgresCatalog::reserve_ids(uint64_t count) {
  return pool_.run([&](const Loan& connection) {
    return sql::Statement(*connection,
                          "UPDATE ids SET next_id = next_id + ?1 RETURNING next_id - ?1")
        .with(count)
        .single_integer();
  });
}

// Rows of vectors stay until their file has gone: see Roster.
void PostgresCatalog::forget_history() {
  const Lock held = lock();
  sql::Statement(*held, R"(
    WITH horizon AS (SELECT least((SELECT min(oldest_commit) FROM servers), max(number)) AS number
                     FROM commits),
         old_tables AS (DELETE FROM tables USING horizon WHERE retired <= number),
         old_columns AS (DELETE FROM columns USING horizon WHERE retired <= number),
         old_inputs AS (DELETE FROM view_inputs USING horizon WHERE retired <= number),
         old_partitions AS (DELETE FROM partitions USING horizon WHERE retired <= number)
    DELETE FROM commits USING horizon WHERE commits.number < horizon.number)")
      .run();
  drop_expired_receipts(*held);
  held->execute("COMMIT");
}

std::vector<AuditEntry> PostgresCatalog::load_audit() {
  return pool_.run([](const Loan& connection) { return load_audit_rows(*connection); });
}

void PostgresCatalog::settle_audit(const OldestDeletions& remaining, int64_t kept_since) {
  settle_audit(lock(), remaining, kept_since);
}

void PostgresCatalog::settle_audit(const Lock& lock, const OldestDeletions& remaining,
                                   int64_t kept_since) {
  settle_audit_rows(*lock, remaining, kept_since);
  lock->execute("COMMIT");
}

CatalogCopy PostgresCatalog::copy() {
  return copy_of(image());
}

void PostgresCatalog::verify() {
  pool_.run([](const Loan& connection) {
    if (!find_database_id(*connection)) {
      throw Error(sqlstate::kObjectNotInPrerequisiteState, "there is no catalog in \"{}\"",
                  connection->name());
    }
    require_unused_ids(*connection);
  });
}

}  // namespace winnow
