#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "core/vector/vector.h"
#include "storage/schema.h"

namespace winnow {

/// The decoded dictionaries of partitions' columns, least recently used out first. Thread-safe.
class DictionaryCache {
 public:
  explicit DictionaryCache(size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  /// Whether more can be inserted without fear of pushing anything out.
  bool has_room();
  std::optional<Vector> find(PartitionId partition, ColumnId column);
  void insert(PartitionId partition, ColumnId column, const Vector& dictionary);
  void erase(PartitionId partition);

 private:
  using Key = std::pair<PartitionId, ColumnId>;
  struct Entry {
    Key key;
    Vector dictionary;
    size_t bytes;
  };

  void erase_locked(std::list<Entry>::iterator entry);

  const size_t budget_bytes_;
  std::mutex mutex_;
  // All guarded by mutex_.
  std::list<Entry> by_recency_;
  std::map<Key, std::list<Entry>::iterator> by_key_;
  size_t used_bytes_ = 0;
};

}  // namespace winnow
