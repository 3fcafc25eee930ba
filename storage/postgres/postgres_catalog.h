#pragma once

#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "config/settings.h"
#include "storage/catalog/catalog.h"
#include "storage/partition/pending_removals.h"
#include "storage/postgres/pq.h"

namespace winnow {

/// A catalog that many servers share. Thread-safe. It keeps the history that those in its roster
/// need, whatever it is told to forget. A call that cannot reach it throws 57P03, and a commit
/// whose outcome is in doubt 08007.
class PostgresCatalog final : public Catalog {
 public:
  /// While it lives, nobody else commits, unless its holder is silent for as long as a lease.
  using Lock = pq::Pool::Loan;

  /// What a server commits beside the change itself.
  struct Attachments {
    uint64_t server = 0;  ///< Unless that is 0, the commit fails if it has lost its lease.
    std::string notes = {};
    std::span<const PendingRemovals::Retired> removals = {};
  };

  /// Some commits as one, without their receipts and audit, and the notes of each.
  struct News {
    CatalogCommit change;
    std::vector<std::pair<uint64_t, std::string>> notes;
  };

  /// It connects when it is first used.
  explicit PostgresCatalog(const CatalogSettings& settings);

  pq::Pool& pool() { return pool_; }
  std::string name();

  /// See postgres_schema.h. All the other calls need a catalog to be there.
  std::optional<std::string> database_id();
  std::optional<std::string> mark();
  void create(const CatalogImage& image, const std::string& mark);
  CatalogImage image();

  Lock lock();
  /// PostgreSQL ends a holder that is silent, but not one that stopped within a message. This does.
  void break_stalled_lock();
  void commit(const Lock& lock, const CatalogCommit& commit, const Attachments& attachments);
  /// Throws 08007 if that commit has been forgotten.
  bool has_landed(uint64_t number, const std::string& token);
  News news(uint64_t after, uint64_t through);
  /// The time of the oldest entry of the audit that is not marked as erased.
  std::optional<int64_t> oldest_unerased();

  uint64_t last_commit_number() override;
  CatalogState load(uint64_t commit_number) override;
  void commit(const CatalogCommit& commit) override { this->commit(lock(), commit, {}); }
  bool has_landed(const std::string& token) override;
  std::optional<Receipt> find_receipt(TableId table, const std::string& key_digest) override;
  uint64_t reserve_ids(uint64_t count) override;
  void forget_history() override;
  /// PostgreSQL's pages and log are its own to erase.
  void erase_history() override { forget_history(); }
  std::vector<AuditEntry> load_audit() override;
  void settle_audit(const OldestDeletions& remaining, int64_t kept_since) override;
  /// The same under a lock, which it uses up.
  static void settle_audit(const Lock& lock, const OldestDeletions& remaining, int64_t kept_since);
  CatalogCopy copy() override;
  void verify() override;

 private:
  const CatalogSettings settings_;
  pq::Pool pool_;
  std::atomic<bool> has_committed_ = false;
};

/// 40001.
Error lease_lost();

}  // namespace winnow
