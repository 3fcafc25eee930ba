#include "storage/partition/pending_removals.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "storage/format/partition_files.h"

namespace winnow {

OldestDeletions first_deletions_in(std::span<const PendingRemovals::Retired> partitions) {
  OldestDeletions first_deletions;
  for (const PendingRemovals::Retired& retired : partitions) {
    if (retired.deleted_at) {
      int64_t& first = first_deletions.emplace(retired.table, *retired.deleted_at).first->second;
      first = std::min(first, *retired.deleted_at);
    }
  }
  return first_deletions;
}

void PendingRemovals::add(std::span<const Retired> partitions) {
  const OldestDeletions first_deletions = first_deletions_in(partitions);
  const std::lock_guard lock(mutex_);
  // Those that a merge replaced earlier may hold copies of the same rows.
  for (auto& [id, earlier] : pending_) {
    if (const auto first = first_deletions.find(earlier.table); first != first_deletions.end()) {
      earlier.deleted_at = std::min(earlier.deleted_at.value_or(first->second), first->second);
    }
  }
  for (const Retired& retired : partitions) {
    pending_[retired.partition] = retired;
  }
}

void PendingRemovals::remove(PartitionId partition) noexcept {
  try {
    files_.remove(PartitionPaths(partition).folder);
    const std::lock_guard lock(mutex_);
    pending_.erase(partition);
  } catch (const std::exception& error) {
    spdlog::warn("{}; it will be tried again", error.what());
    const std::lock_guard lock(mutex_);
    pending_.try_emplace(partition, Retired{partition}).first->second.has_failed = true;
  }
}

void PendingRemovals::retry_failures() {
  for (const Retired& retired : list()) {
    if (retired.has_failed) {
      files_.remove(PartitionPaths(retired.partition).folder);
      const std::lock_guard lock(mutex_);
      pending_.erase(retired.partition);
    }
  }
}

std::vector<PendingRemovals::Retired> PendingRemovals::list() const {
  const std::lock_guard lock(mutex_);
  std::vector<Retired> all;
  all.reserve(pending_.size());
  for (const auto& [id, retired] : pending_) {
    all.push_back(retired);
  }
  return all;
}

}  // namespace winnow
