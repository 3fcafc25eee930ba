#pragma once

#include <span>
#include <string>

#include "core/error.h"
#include "executor/statistics.h"
#include "storage/format/filter_report.h"

namespace winnow {

/// Told what the engine does, so that it can be counted. Called from any thread; must not throw.
class Observer {
 public:
  virtual ~Observer() = default;

  /// A statement has ended, or was dropped part way. `error` is null unless it failed. The call
  /// comes before the client has the end of its answer.
  virtual void statement_ended(const Statistics& statistics, const Error* error) = 0;
  /// A partition's files were written, by a transaction that may yet be rolled back.
  virtual void partition_written(const std::string& table_name,
                                 std::span<const FilterReport> filters) = 0;
};

}  // namespace winnow
