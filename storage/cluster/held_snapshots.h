#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "storage/partition/partition.h"
#include "storage/postgres/roster.h"
#include "storage/snapshot.h"

namespace winnow {

/// Watches the snapshots and the retired partitions that this server still has, so that it can tell
/// the others what to keep. It keeps none of them alive. Thread-safe.
class HeldSnapshots {
 public:
  explicit HeldSnapshots(PartitionStore& store) : store_(store) {}

  /// Before anyone else has the snapshot. `unlisted` are the partitions that the newest snapshot
  /// lacks on its account: those that it retires, or those that only it has.
  void add(const std::shared_ptr<const Snapshot>& snapshot,
           std::span<const std::shared_ptr<const Partition>> unlisted);

  /// Both give null if there is none.
  std::shared_ptr<const Snapshot> find_snapshot(uint64_t commit_number, uint64_t lease) const;
  std::shared_ptr<const Partition> find_partition(PartitionId id) const;

  /// Takes the retired partitions out of the caches. They may have been erased while this server
  /// had no lease.
  void forget_partitions();

  /// A partition that it leaves out is in none of the caches.
  Roster::Needs needs();

 private:
  PartitionStore& store_;
  mutable std::mutex mutex_;
  // All guarded by mutex_.
  uint64_t newest_commit_ = 0;
  std::multimap<uint64_t, std::weak_ptr<const Snapshot>> snapshots_;
  std::multimap<PartitionId, std::weak_ptr<const Partition>> partitions_;
};

}  // namespace winnow
