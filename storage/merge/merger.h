#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "storage/merge/merge_policy.h"
#include "storage/merge/partition_merge.h"

namespace winnow {

/// Whether a partition still holds rows, or columns, that were deleted at some moment or before.
using IsOverdue = std::function<bool(const ListedPartition&, const TableSchema&)>;

/// Runs merges for whoever asks, and sees that no two have the same input. Thread-safe.
class Merger {
 public:
  /// `observer` may be null.
  Merger(Database& database, MergeObserver* observer) : database_(database), observer_(observer) {}

  /// Runs the best of the small, or of the other, merges that the policy wants. Returns whether
  /// there was one.
  bool merge_once(TableId table, bool is_small, const MergeContext& context);
  /// The same for the rewrite of one partition that is overdue.
  bool purge_once(TableId table, const IsOverdue& is_overdue, const MergeContext& context);

  /// Both wait for the merges of others where they must, and return whether they had work to do.
  /// What is damaged fails them, but only after all the rest is done.
  bool optimize(TableId table, const MergeContext& context);
  bool purge(TableId table, const IsOverdue& is_overdue, const MergeContext& context);

  /// How many fewer partitions the table would have, if the merges that are due were done.
  size_t backlog(const Table& table, const Settings& settings) const;

 private:
  /// A table's partitions that may be merged, and the facts of each.
  struct Survey {
    std::vector<const ListedPartition*> partitions;
    std::vector<PartitionFacts> facts;
  };

  struct Task {
    TableId table;
    /// Which partitions it is concerned with.
    std::function<bool(const ListedPartition&, const TableSchema&)> wants;
    std::function<std::optional<MergeGroup>(Survey&, const TableSchema&)> choose;
  };

  enum class Step : uint8_t { kMerged, kBlocked, kDone };

  static Task purge_task(TableId table, const IsOverdue& is_overdue);

  // The caller of these three holds mutex_.
  Survey survey(const Table& table, const Task& task) const;
  /// Marks as busy what other servers are merging, if that may matter.
  MergeGroup choose(const Task& task, Survey& found, const TableSchema& schema) const;
  bool is_writing_dropped_column(const TableSchema& schema) const;

  Step step(const Task& task, const MergeContext& context);
  bool run_to_end(const Task& task, const MergeContext& context);
  void run(const MergeJob& job, const MergeContext& context);

  Database& database_;
  MergeObserver* observer_;

  mutable std::mutex mutex_;
  std::condition_variable merge_ended_;
  // Both guarded by mutex_.
  std::map<PartitionId, std::shared_ptr<const TableSchema>> busy_;  ///< And what is being written.
  std::map<PartitionId, Error> damaged_;  ///< Found so by a merge, and left out of later ones.
};

}  // namespace winnow
