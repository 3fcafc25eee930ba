#pragma once

#include <string>

#include "core/error.h"
#include "executor/statistics.h"
#include "storage/merge/merge_observer.h"

namespace winnow {

/// Told what the engine does, so that it can be counted. Called from any thread; must not throw.
class Observer : public MergeObserver {
 public:
  /// A statement has ended, or was dropped part way. `error` is null unless it failed. The call
  /// comes before the client has the end of its answer.
  virtual void statement_ended(const Statistics& statistics, const Error* error) = 0;
  /// A client is being told of an error, or cut off for it.
  virtual void request_failed(const Error& error) = 0;
  /// A statement has lost a race for its rows, and runs again.
  virtual void statement_repeated(const std::string& table_name) = 0;
  /// A writer was turned away because merges are behind.
  virtual void write_refused(const std::string& table_name) = 0;
};

}  // namespace winnow
