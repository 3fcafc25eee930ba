#pragma once

#include <mutex>
#include <vector>

#include "executor/rows/row_order.h"
#include "executor/spill/spilled_rows.h"

namespace winnow {

/// Sorts more rows than can be held: each lot is sorted and written, and these runs are merged.
class SortedRuns {
 public:
  SortedRuns(RowOrder order, std::vector<Type> types, const ExecutionContext& context);

  /// The rows have one more column, a bigint that breaks ties. Calls for different lanes may
  /// overlap.
  void add(const Batch& numbered, size_t lane);

  // One of these, once. Both give the rows in order, without that column.
  MorselReader merge();
  SpilledRows merge_to_disk();

 private:
  class Merge;

  /// Merges runs into longer ones, until there is the memory to read all at once.
  void reduce_runs();

  RowOrder order_;
  std::vector<Type> types_;
  const ExecutionContext& context_;
  std::vector<std::shared_ptr<SpillFile>> files_;  ///< By lane.
  std::mutex mutex_;
  std::vector<SpilledRows> runs_;  ///< Guarded by mutex_ while rows are added.
};

}  // namespace winnow
