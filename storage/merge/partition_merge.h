#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/memory.h"
#include "storage/database.h"
#include "storage/merge/merge_observer.h"
#include "storage/partition/partition_writer.h"

namespace winnow {

/// What a merge runs with. One in the background has its own, and a statement lends its.
struct MergeContext {
  std::shared_ptr<const Settings> settings;
  MemoryAccount& memory;
  ForEach for_each;
  std::function<void()> check_interruption;
};

/// Some partitions of a table, as one snapshot has them.
struct MergeJob {
  std::shared_ptr<const TableSchema> schema;
  std::vector<ListedPartition> inputs;  ///< In the table's order.
  Moment started;
  uint64_t lease = 0;  ///< Of the snapshot that has the inputs.
};

/// Writes the inputs' live rows anew, in the format that is configured now and with the columns
/// that the table has, and commits that. It holds no more than one partition's rows at a time.
/// `observer` may be null. If an input turns out to be damaged, `on_damage` is told before the
/// throw.
void run_merge(Database& database, const MergeJob& job, const MergeContext& context,
               MergeObserver* observer, const std::function<void(PartitionId)>& on_damage);

}  // namespace winnow
