#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.h"
#include "core/sqlstate.h"
#include "storage/pruning/funnel_counters.h"

namespace winnow {

/// A statement that has ended. It holds no literal, parameter or message, since those may be
/// values that someone later erases.
struct PastStatement {
  int32_t session_id = 0;
  std::string user_name;
  std::string application_name;
  std::string outline;  ///< Empty for one that could not be understood.
  int64_t started_at = 0;
  double elapsed_ms = 0;
  std::optional<uint64_t> rows;
  std::optional<SqlState> error;
  FunnelCounters funnel;
  uint64_t spilled_bytes = 0;
};

/// The last query_history_size statements. Thread-safe.
class History {
 public:
  /// Also logs it, if it was slow.
  void add(PastStatement statement, const Settings& settings);

  /// Oldest first.
  std::vector<PastStatement> list() const;

 private:
  mutable std::mutex mutex_;
  std::deque<PastStatement> statements_;  ///< Guarded by mutex_.
};

}  // namespace winnow
