#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "storage/merge/first_failure.h"
#include "storage/merge/merger.h"

namespace winnow {

/// The work of VACUUM: takes off the disk all that was deleted or dropped before it was made.
class Erasure {
 public:
  /// Of some tables or, without a list, of all: those that have been dropped too.
  Erasure(Database& database, Merger& merger, const std::optional<std::vector<TableId>>& tables,
          MergeContext context);

  /// What keeps it from ending.
  struct Awaited {
    std::vector<PendingRemovals::Retired> partitions;  ///< Older snapshots keep them on the disk.
    /// Those of the other servers that may need one, have failed to remove one of their own, or
    /// have not been heard from.
    std::vector<Member> servers;

    bool empty() const { return partitions.empty() && servers.empty(); }
  };

  /// Does what it can, and waits that long for the rest. Once it returns nothing, the erasure is
  /// complete. A table that cannot be rewritten fails it, but only then.
  Awaited advance(std::chrono::milliseconds patience);

 private:
  /// Returns whether there was anything to rewrite.
  bool rewrite();
  Awaited find_awaited() const;

  Database& database_;
  Merger& merger_;
  MergeContext context_;
  FirstFailure failure_;
  bool covers_all_;
  std::vector<std::shared_ptr<const TableSchema>> tables_;
  uint64_t first_commit_ = 0;  ///< What it has deleted, or one before it, must go.
  /// Once nothing is left to rewrite: what this commit, or one before it, has retired must go.
  std::optional<uint64_t> last_commit_;
  /// Of each server at the start. One that has died may have left files, which only the end of its
  /// lease makes orphans.
  std::map<uint64_t, uint64_t> first_renewals_;
  bool is_last_wait_ = false;
  std::chrono::milliseconds pause_{1};
};

/// The default that a column was added with stands for its value in older partitions. This takes it
/// out of the schema once there are none, and returns whether it did.
bool forget_unused_defaults(Database& database, TableId table,
                            const std::function<void()>& check_interruption);

/// What awaits erasure in one table.
struct ErasureDebt {
  uint64_t deleted_rows = 0;
  std::optional<int64_t> since;  ///< Of the oldest row or column that is still on the disk.
};

/// By the table's name. One that has been dropped is there for as long as its files are.
std::map<std::string, ErasureDebt> find_erasure_debts(Database& database);

}  // namespace winnow
