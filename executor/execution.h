#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "executor/ordered_stream.h"
#include "executor/statistics.h"
#include "planner/explain.h"
#include "planner/plan.h"

namespace winnow {

/// One run of an optimised plan, which outlives it. Nothing happens until the first call of next.
class Execution {
 public:
  Execution(const Plan& plan, const ExecutionContext& context);
  ~Execution();

  /// The columns of the plan's main query, in order; then nothing.
  std::optional<Batch> next();

  // What the scans have done so far.
  std::vector<ScanStatistics> scan_statistics() const;
  Funnels funnels() const;

 private:
  class Builder;

  std::unique_ptr<Builder> builder_;
  OrderedStream stream_;
  uint64_t rows_given_ = 0;
};

}  // namespace winnow
