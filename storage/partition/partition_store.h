#pragma once

#include "config/settings.h"
#include "core/memory.h"
#include "storage/files/file_store.h"
#include "storage/partition/dictionary_cache.h"

namespace winnow {

/// Where partitions live, and the memory that they share. Thread-safe, and outlives them.
struct PartitionStore {
  PartitionStore(FileStore& file_store, const Settings& settings)
      : files(file_store),
        filter_memory("partition_bloom.max_memory_bytes",
                      settings.partition_bloom.max_memory_bytes),
        dictionaries(settings.storage.dictionary_cache_bytes) {}

  FileStore& files;
  MemoryAccount filter_memory;
  DictionaryCache dictionaries;
};

}  // namespace winnow
