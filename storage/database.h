#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "config/settings.h"
#include "storage/catalog/catalog.h"
#include "storage/change.h"
#include "storage/partition/partition_store.h"
#include "storage/snapshot.h"

namespace winnow {

/// The tables of one data folder: their newest snapshot, and the one way to change it.
/// Thread-safe, and outlives every snapshot that it gives out.
class Database {
 public:
  /// Opens settings.data_dir, making it if need be. Throws 55006 if another server has it.
  static std::unique_ptr<Database> open(const Settings& settings);

  /// Loads the catalog and the manifests, then removes the partitions that no commit mentions.
  /// A partition that cannot be opened fails the statements that need it, not the start.
  Database(std::unique_ptr<FileStore> files, std::unique_ptr<Catalog> catalog,
           const Settings& settings);

  std::shared_ptr<const Snapshot> snapshot() const;
  PartitionStore& store() { return store_; }

  /// An id for a new table or partition.
  uint64_t allocate_id();

  /// Syncs the new files, commits the catalog and publishes the snapshot, in that order. On an
  /// error nothing has changed, except that 08007 leaves it open whether the commit landed.
  void commit(std::vector<Change> changes);

 private:
  /// A commit between the catalog and the snapshot.
  struct PendingCommit {
    CatalogCommit record;
    std::shared_ptr<Snapshot> next;
    std::vector<std::shared_ptr<const Partition>> added;
    std::vector<std::shared_ptr<const Partition>> retired;
  };

  void load();
  void remove_orphans();
  PendingCommit prepare(std::vector<Change> changes) const;
  void publish(const PendingCommit& commit);
  /// Finds out what became of the doubtful commit, and returns whether it landed.
  bool resolve_doubt();

  std::unique_ptr<FileStore> files_;
  PartitionStore store_;

  std::mutex commit_mutex_;  ///< Guards the next four, and is taken before snapshot_mutex_.
  std::unique_ptr<Catalog> catalog_;
  std::optional<PendingCommit> doubtful_;
  uint64_t next_id_ = 0;
  uint64_t reserved_ids_end_ = 0;

  mutable std::mutex snapshot_mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace winnow
