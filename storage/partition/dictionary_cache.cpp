#include "storage/partition/dictionary_cache.h"

namespace winnow {

bool DictionaryCache::has_room() {
  const std::lock_guard lock(mutex_);
  return used_bytes_ < budget_bytes_ / 2;
}

std::optional<Vector> DictionaryCache::find(PartitionId partition, ColumnId column) {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find({partition, column});
  if (found == by_key_.end()) {
    return std::nullopt;
  }
  by_recency_.splice(by_recency_.end(), by_recency_, found->second);
  return found->second->dictionary;
}

void DictionaryCache::insert(PartitionId partition, ColumnId column, const Vector& dictionary) {
  const Key key{partition, column};
  const size_t bytes = dictionary.flat_bytes();
  const std::lock_guard lock(mutex_);
  if (by_key_.contains(key)) {
    return;
  }
  by_key_[key] = by_recency_.insert(by_recency_.end(), {key, dictionary, bytes});
  used_bytes_ += bytes;
  while (used_bytes_ > budget_bytes_) {
    erase_locked(by_recency_.begin());
  }
}

void DictionaryCache::erase(PartitionId partition) {
  const std::lock_guard lock(mutex_);
  auto next = by_key_.lower_bound({partition, 0});
  while (next != by_key_.end() && next->first.first == partition) {
    erase_locked((next++)->second);
  }
}

void DictionaryCache::erase_locked(std::list<Entry>::iterator entry) {
  used_bytes_ -= entry->bytes;
  by_key_.erase(entry->key);
  by_recency_.erase(entry);
}

}  // namespace winnow
