#include "executor/interruption.h"

#include "core/error.h"

namespace winnow {

StatementWatch::StatementWatch(const Interruption& interruption, std::chrono::milliseconds timeout)
    : interruption_(&interruption),
      earlier_cancellations_(interruption.cancellations_.load(std::memory_order_relaxed)),
      timeout_(timeout) {}

void StatementWatch::check() const {
  if (interruption_->shutting_down_.load(std::memory_order_relaxed)) {
    throw Error(sqlstate::kAdminShutdown, "terminating connection due to administrator command");
  }
  if (interruption_->cancellations_.load(std::memory_order_relaxed) != earlier_cancellations_) {
    throw Error(sqlstate::kQueryCanceled, "canceling statement due to user request");
  }
  if (timeout_.count() > 0 && elapsed_ms() >= static_cast<double>(timeout_.count())) {
    throw Error(sqlstate::kQueryCanceled, "canceling statement due to statement timeout");
  }
}

double StatementWatch::elapsed_ms() const {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_)
      .count();
}

}  // namespace winnow
