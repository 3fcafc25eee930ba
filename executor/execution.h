#pragma once

#include <optional>
#include <vector>

#include "executor/ordered_stream.h"
#include "executor/statistics.h"
#include "planner/plan.h"

namespace winnow {

class TableScan;

/// One run of a plan, which outlives it. Nothing happens until the first call of next.
class Execution {
 public:
  Execution(const PlanNode& plan, const ExecutionContext& context);

  /// The plan's outputs, in order; then nothing.
  std::optional<Batch> next() { return stream_.next(); }

  /// So far, from the left of the plan to its right.
  std::vector<ScanStatistics> scan_statistics() const;

 private:
  std::vector<const TableScan*> scans_;
  OrderedStream stream_;
};

}  // namespace winnow
