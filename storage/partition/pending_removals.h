#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "storage/catalog/audit_entry.h"
#include "storage/files/file_store.h"
#include "storage/schema.h"

namespace winnow {

/// The partitions that no table has and that are still on the disk, because an older snapshot
/// refers to them or because their removal failed. Erasure is over only when they are gone.
/// Thread-safe.
class PendingRemovals {
 public:
  struct Retired {
    PartitionId partition = 0;
    TableId table = 0;  ///< 0 for one that was never committed.
    std::string table_name = {};
    uint64_t commit_number = 0;
    /// If it may hold values that have been deleted: none was before this.
    std::optional<int64_t> deleted_at = std::nullopt;
    bool has_failed = false;
  };

  explicit PendingRemovals(FileStore& files) : files_(files) {}

  /// For those that one commit has retired, before anything can remove them.
  void add(std::span<const Retired> partitions);
  /// Removes the files, or logs why it cannot and keeps the partition for retry_failures.
  void remove(PartitionId partition) noexcept;
  /// Throws if one fails again.
  void retry_failures();

  std::vector<Retired> list() const;

 private:
  FileStore& files_;
  mutable std::mutex mutex_;
  std::map<PartitionId, Retired> pending_;  ///< Guarded by mutex_.
};

OldestDeletions first_deletions_in(std::span<const PendingRemovals::Retired> partitions);

}  // namespace winnow
