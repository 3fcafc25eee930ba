#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/settings.h"
#include "storage/backup/checkpoint.h"
#include "storage/catalog/catalog.h"
#include "storage/change.h"
#include "storage/commit_plan.h"
#include "storage/member.h"
#include "storage/partition/partition_store.h"
#include "storage/snapshot.h"
#include "storage/table_turns.h"

namespace winnow {

/// Any transaction, on any server, can take the snapshot by its name for as long as this lives.
struct ExportedSnapshot {
  std::string name;
  std::shared_ptr<const Snapshot> snapshot;
  Claim claim;  ///< Last, so that it ends while the snapshot is still whole.
};

/// Some tables: their newest snapshot, and the one way to change it. They are either this server's
/// own (LocalDatabase) or a cluster's (SharedDatabase). Thread-safe, and outlives every snapshot
/// and claim that it gives out.
class Database {
 public:
  /// Makes it if need be. Throws 55006 if it is a data folder that another server has.
  static std::unique_ptr<Database> open(const Settings& settings);

  virtual ~Database() = default;

  PartitionStore& store() { return store_; }
  TableTurns& turns() { return turns_; }

  /// The newest that this server knows of.
  std::shared_ptr<const Snapshot> snapshot() const;
  /// It has every commit that any server had acknowledged before the call.
  virtual std::shared_ptr<const Snapshot> newest() { return snapshot(); }
  /// Throws 40001 if what was read under a snapshot's lease can no longer be trusted. It never
  /// does for 0.
  virtual void require_lease(uint64_t /*lease*/) {}

  virtual ExportedSnapshot export_snapshot(std::shared_ptr<const Snapshot> snapshot) = 0;
  /// For reading only. Null if none is exported under that name.
  virtual std::shared_ptr<const Snapshot> import_snapshot(const std::string& name) = 0;

  /// An id for a new table or partition. Throws 53100 while the disk has no room to spare.
  virtual uint64_t allocate_id() = 0;

  /// Syncs the new files, commits the catalog and publishes the snapshot, in that order. On an
  /// error nothing has changed, except that 08007 leaves it open whether the commit landed.
  /// Throws 40001 if another commit has brought one of the receipts first, or if `lease` is given
  /// and has been lost.
  void commit(std::vector<Change> changes, std::vector<Receipt> receipts = {},
              std::vector<AuditEntry> audit = {}, uint64_t lease = 0);
  virtual std::optional<Receipt> find_receipt(TableId table, const std::string& key_digest) = 0;

  /// All the servers of its cluster, if it has one.
  virtual std::vector<Member> members() { return {}; }
  /// Keeps them from merging these partitions. Throws 40001 if one has been first, or if the
  /// lease has been lost.
  virtual Claim claim_merge(std::span<const ListedPartition> /*inputs*/, uint64_t /*lease*/) {
    return nullptr;
  }
  virtual std::vector<PartitionId> merging_elsewhere() { return {}; }

  /// The partitions that no table has and that are still stored. It asks no other machine.
  virtual std::vector<PendingRemovals::Retired> retired() { return store_.removals.list(); }
  /// Removes those of them that it can, and makes that list current.
  virtual void remove_retired() { store_.removals.retry_failures(); }

  /// Keeps the catalog from growing with the number of commits.
  virtual void forget_history() = 0;
  /// Leaves in the catalog nothing of retired partitions and schemas, such as their times. Then it
  /// marks in the audit each deletion that has left the disk.
  virtual void erase_history() = 0;
  /// When the first of the deletions was made that erase_history has yet to follow, if any.
  virtual std::optional<int64_t> unerased_since() = 0;

  virtual std::vector<AuditEntry> audit() = 0;

  /// For a backup. Commits wait only while the catalog is copied.
  virtual Checkpoint checkpoint() = 0;

 protected:
  struct CommitRequest {
    std::vector<Change> changes;
    std::vector<Receipt> receipts;
    std::vector<AuditEntry> audit;
    uint64_t lease;
  };

  /// Its first snapshot is empty.
  Database(std::unique_ptr<FileStore> files, const Settings& settings);

  /// All of a commit after the sync.
  virtual void commit_synced(CommitRequest request) = 0;
  /// Nobody else may be committing.
  static CommitPlan plan_commit(CommitRequest request, const Snapshot& last, Catalog& catalog);
  void publish(std::shared_ptr<const Snapshot> snapshot);

  /// For Catalog::settle_audit. Nothing if it cannot be known.
  std::optional<OldestDeletions> remaining_deletions(
      std::span<const PendingRemovals::Retired> retired) const;
  int64_t audit_kept_since() const;

 private:
  std::unique_ptr<FileStore> files_;
  PartitionStore store_;
  TableTurns turns_;
  const std::chrono::microseconds audit_retention_;

  mutable std::mutex snapshot_mutex_;
  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<Snapshot>();
};

}  // namespace winnow
