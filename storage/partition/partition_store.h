#pragma once

#include <atomic>
#include <memory>

#include "config/settings.h"
#include "core/memory.h"
#include "core/vector/vector.h"
#include "storage/files/file_store.h"
#include "storage/format/partition_files.h"
#include "storage/partition/partition_cache.h"
#include "storage/partition/pending_removals.h"

namespace winnow {

/// Where partitions live, and the memory that they share. Thread-safe, and outlives them.
struct PartitionStore {
  PartitionStore(FileStore& file_store, const Settings& settings)
      : files(file_store),
        removals(file_store),
        filter_memory("partition_bloom.max_memory_bytes",
                      settings.partition_bloom.max_memory_bytes),
        dictionaries(settings.storage.dictionary_cache_bytes),
        extents(settings.storage.block_cache_bytes) {}

  /// Takes all of a partition out of every cache.
  void forget(PartitionId partition) {
    dictionaries.erase(partition);
    extents.erase(partition);
    files.forget(PartitionPaths(partition).folder);
  }

  FileStore& files;
  PendingRemovals removals;
  MemoryAccount filter_memory;
  PartitionCache<Vector> dictionaries;              ///< Decoded, by column.
  PartitionCache<std::shared_ptr<char[]>> extents;  ///< See PieceBatch.
  std::atomic<size_t> extents_turned_away = 0;
  /// Whether each value that is decoded must prove well formed. Set it before the first read.
  bool checks_values = false;
};

}  // namespace winnow
