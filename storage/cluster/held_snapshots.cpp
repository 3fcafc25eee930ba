#include "storage/cluster/held_snapshots.h"

#include <algorithm>

namespace winnow {

void HeldSnapshots::add(const std::shared_ptr<const Snapshot>& snapshot,
                        std::span<const std::shared_ptr<const Partition>> unlisted) {
  const std::lock_guard lock(mutex_);
  snapshots_.emplace(snapshot->commit_number, snapshot);
  for (const std::shared_ptr<const Partition>& partition : unlisted) {
    partitions_.emplace(partition->id(), partition);
  }
  newest_commit_ = std::max(newest_commit_, snapshot->commit_number);
}

std::shared_ptr<const Snapshot> HeldSnapshots::find_snapshot(uint64_t commit_number,
                                                             uint64_t lease) const {
  const std::lock_guard lock(mutex_);
  for (auto [each, end] = snapshots_.equal_range(commit_number); each != end; ++each) {
    if (auto snapshot = each->second.lock(); snapshot && snapshot->lease == lease) {
      return snapshot;
    }
  }
  return nullptr;
}

std::shared_ptr<const Partition> HeldSnapshots::find_partition(PartitionId id) const {
  const std::lock_guard lock(mutex_);
  const auto found = partitions_.find(id);
  return found == partitions_.end() ? nullptr : found->second.lock();
}

void HeldSnapshots::forget_partitions() {
  const std::lock_guard lock(mutex_);
  for (const auto& [id, partition] : partitions_) {
    store_.forget(id);
  }
}

Roster::Needs HeldSnapshots::needs() {
  const std::lock_guard lock(mutex_);
  std::erase_if(snapshots_, [](const auto& entry) { return entry.second.expired(); });
  Roster::Needs needs{newest_commit_,
                      snapshots_.empty() ? 0 : snapshots_.begin()->first,
                      {},
                      store_.removals.list().size()};
  for (auto each = partitions_.begin(); each != partitions_.end();) {
    if (each->second.expired()) {
      // Its destructor does the same, but may not have got so far.
      store_.forget(each->first);
      each = partitions_.erase(each);
    } else {
      needs.held_partitions.push_back(each++->first);
    }
  }
  return needs;
}

}  // namespace winnow
