#include "server/session/history.h"

#include <spdlog/spdlog.h>

#include "core/error.h"

namespace winnow {
namespace {

void log_slow_statement(const PastStatement& statement) {
  const FunnelCounters& funnel = statement.funnel;
  spdlog::warn(
      "slow statement: {:.0f} ms, session {}, user {}, {}, read {} of {} partitions and {} rows: "
      "{}",
      statement.elapsed_ms, statement.session_id, quote_for_message(statement.user_name),
      statement.error ? fmt::format("failed with {}", statement.error->code) : "succeeded",
      funnel.partitions_read, funnel.partitions_total, funnel.rows_read, statement.outline);
}

}  // namespace

void History::add(PastStatement statement, const Settings& settings) {
  const auto threshold_ms = static_cast<double>(settings.slow_query_threshold.count());
  if (threshold_ms > 0 && statement.elapsed_ms >= threshold_ms) {
    log_slow_statement(statement);
  }

  const std::lock_guard lock(mutex_);
  statements_.push_back(std::move(statement));
  while (statements_.size() > settings.query_history_size) {
    statements_.pop_front();
  }
}

std::vector<PastStatement> History::list() const {
  const std::lock_guard lock(mutex_);
  return {statements_.begin(), statements_.end()};
}

}  // namespace winnow
