#include "executor/interruption.h"

namespace winnow {

Error terminated_by_administrator() {
  return Error(sqlstate::kAdminShutdown, "terminating connection due to administrator command");
}

StatementWatch::StatementWatch(const Interruption& interruption, std::chrono::milliseconds timeout)
    : interruption_(&interruption),
      earlier_cancellations_(interruption.cancellations_.load(std::memory_order_relaxed)),
      timeout_(timeout) {}

void StatementWatch::restart(std::chrono::milliseconds timeout) {
  timeout_ = timeout;
  earlier_cancellations_ = interruption_->cancellations_.load(std::memory_order_relaxed);
  restart_ = Clock::now();
}

void StatementWatch::check() const {
  using enum Interruption::Ending;
  if (const auto ending = interruption_->ending_.load(std::memory_order_relaxed); ending != kNone) {
    throw ending == kShutDown
        ? terminated_by_administrator()
        : Error(sqlstate::kConnectionFailure, "canceling statement, since its client has gone");
  }
  if (interruption_->cancellations_.load(std::memory_order_relaxed) != earlier_cancellations_) {
    throw Error(sqlstate::kQueryCanceled, "canceling statement due to user request");
  }
  if (timeout_.count() > 0 &&
      std::chrono::floor<std::chrono::milliseconds>(Clock::now() - restart_) >= timeout_) {
    throw Error(sqlstate::kQueryCanceled, "canceling statement due to statement timeout")
        .exceeding("statement_timeout");
  }
}

double StatementWatch::elapsed_ms() const {
  return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
}

}  // namespace winnow
