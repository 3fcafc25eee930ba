#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "storage/schema.h"

namespace winnow {

/// Things made from partitions, each under a number of the caller's choosing. Partitions never
/// change, so nothing goes stale. Thread-safe.
///
/// The oldest goes first, but one that has been used since its last turn gets another. Unlike a
/// list by recency, that lets a hit touch nothing but its own entry.
template <typename Thing>
class PartitionCache {
 public:
  explicit PartitionCache(size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  size_t budget_bytes() const { return budget_bytes_; }

  size_t free_bytes() {
    const std::lock_guard lock(mutex_);
    return budget_bytes_ - used_bytes_;
  }

  std::optional<Thing> find(PartitionId partition, uint64_t number) {
    const std::lock_guard lock(mutex_);
    Entry* entry = entry_for({partition, number});
    if (!entry) {
      return std::nullopt;
    }
    entry->was_used = true;
    return entry->thing;
  }

  void insert(PartitionId partition, uint64_t number, Thing thing, size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (bytes > budget_bytes_ || entry_for({partition, number})) {
      return;
    }
    while (used_bytes_ + bytes > budget_bytes_) {
      take_turn();
    }
    queue_.push_back({partition, number});
    entries_[partition].emplace(number, Entry{std::move(thing), bytes});
    used_bytes_ += bytes;
    ++entry_count_;
  }

  void erase(PartitionId partition) {
    const std::lock_guard lock(mutex_);
    if (const auto gone = entries_.extract(partition)) {
      for (const auto& [number, entry] : gone.mapped()) {
        used_bytes_ -= entry.bytes;
        --entry_count_;
      }
    }
    if (queue_.size() > 2 * entry_count_) {
      std::erase_if(queue_, [this](Key key) { return entry_for(key) == nullptr; });
    }
  }

 private:
  struct Key {
    PartitionId partition;
    uint64_t number;
  };

  struct Entry {
    Thing thing;
    size_t bytes;
    bool was_used = false;
  };

  Entry* entry_for(Key key) {
    const auto of_partition = entries_.find(key.partition);
    if (of_partition == entries_.end()) {
      return nullptr;
    }
    const auto found = of_partition->second.find(key.number);
    return found == of_partition->second.end() ? nullptr : &found->second;
  }

  void take_turn() {
    const Key oldest = queue_.front();
    if (Entry* entry = entry_for(oldest); entry && std::exchange(entry->was_used, false)) {
      queue_.push_back(oldest);
    } else if (entry) {
      used_bytes_ -= entry->bytes;
      --entry_count_;
      entries_[oldest.partition].erase(oldest.number);
    }
    queue_.pop_front();
  }

  const size_t budget_bytes_;
  std::mutex mutex_;
  // All guarded by mutex_.
  absl::flat_hash_map<PartitionId, absl::flat_hash_map<uint64_t, Entry>> entries_;
  std::deque<Key> queue_;  ///< With some whose partitions have gone.
  size_t entry_count_ = 0;
  size_t used_bytes_ = 0;
};

}  // namespace winnow
