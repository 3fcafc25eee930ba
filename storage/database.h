#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "config/settings.h"
#include "storage/backup/checkpoint.h"
#include "storage/catalog/catalog.h"
#include "storage/change.h"
#include "storage/commit_plan.h"
#include "storage/partition/partition_store.h"
#include "storage/snapshot.h"
#include "storage/table_turns.h"

namespace winnow {

/// The tables of one data folder: their newest snapshot, and the one way to change it.
/// Thread-safe, and outlives every snapshot that it gives out.
class Database {
 public:
  /// Opens settings.data_dir, making it if need be. Throws 55006 if another server has it.
  static std::unique_ptr<Database> open(const Settings& settings);

  /// Loads the catalog, the manifests and the deletion vectors, then removes the files that no
  /// commit mentions. One that cannot be read fails the statements that need it, not the start.
  Database(std::unique_ptr<FileStore> files, std::unique_ptr<Catalog> catalog,
           const Settings& settings);

  std::shared_ptr<const Snapshot> snapshot() const;
  PartitionStore& store() { return store_; }
  TableTurns& turns() { return turns_; }

  /// An id for a new table or partition. Throws 53100 while the disk has no room to spare.
  uint64_t allocate_id();

  /// Syncs the new files, commits the catalog and publishes the snapshot, in that order. On an
  /// error nothing has changed, except that 08007 leaves it open whether the commit landed.
  /// Throws 40001 if another commit has brought one of the receipts first.
  void commit(std::vector<Change> changes, std::vector<Receipt> receipts = {},
              std::vector<AuditEntry> audit = {});
  std::optional<Receipt> find_receipt(TableId table, const std::string& key_digest);

  /// Keeps the catalog from growing with the number of commits.
  void forget_history();
  /// Leaves in the catalog's files nothing of retired partitions and schemas, such as their times.
  /// Then it marks in the audit each deletion that has left the disk.
  void erase_history();
  /// When the first of the deletions was made that erase_history has yet to follow, if any.
  std::optional<int64_t> unerased_since();

  std::vector<AuditEntry> audit();

  /// For a backup. Commits wait only while the catalog is copied.
  Checkpoint checkpoint();

 private:
  void load();
  void remove_orphans();

  // The caller of all these holds commit_mutex_.
  uint64_t next_id();
  void keep_spare_room();
  void land(CommitPlan& plan);
  void publish(const CommitPlan& plan);
  /// Finds out what became of the doubtful commit, if there is one, and returns whether it landed.
  bool resolve_doubt();
  void settle_audit();

  std::unique_ptr<FileStore> files_;
  PartitionStore store_;
  TableTurns turns_;
  const std::chrono::milliseconds audit_retention_;

  std::mutex commit_mutex_;  ///< Guards the next eight, and is taken before snapshot_mutex_.
  std::unique_ptr<Catalog> catalog_;
  VectorFiles vector_files_;
  std::weak_ptr<RetiredVectorFiles> retired_vector_files_;  ///< Shared by the checkpoints.
  std::optional<CommitPlan> doubtful_;
  std::optional<int64_t> unerased_since_;
  /// The oldest deletion that an old snapshot kept on the disk through the last erase_history.
  std::optional<int64_t> held_since_;
  uint64_t next_id_ = 0;
  uint64_t reserved_ids_end_ = 0;

  mutable std::mutex snapshot_mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace winnow
