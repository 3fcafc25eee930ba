#include "server/session/activity.h"

#include <limits>

#include "core/time/timestamp.h"
#include "server/access/rights.h"

namespace winnow {

bool may_oversee(const User& viewer, std::string_view user_name) {
  return is_superuser(viewer) || viewer.name == user_name;
}

std::vector<SessionReport> Activity::list(const User& viewer) const {
  std::vector<SessionReport> sessions;
  const std::lock_guard lock(mutex_);
  for (const auto& [id, entry] : entries_) {
    if (may_oversee(viewer, entry.report.client.login.user_name)) {
      SessionReport& session = sessions.emplace_back(entry.report);
      for (const ListedStatement* statement : entry.statements) {
        session.statements.push_back(statement->report());
      }
    }
  }
  return sessions;
}

void Activity::cancel(SessionKey key) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key.id);
  if (found != entries_.end() && found->second.secret == key.secret) {
    found->second.report.client.interruption->cancel();
  }
}

bool Activity::signal(const User& sender, int32_t id, SessionControl::Signal signal) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) {
    return false;
  }
  const Client& client = found->second.report.client;
  if (!may_oversee(sender, client.login.user_name)) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied for session {}", id)
        .with_hint("Only an admin who is not limited to tables may end another user's statement.");
  }
  signal == SessionControl::Signal::kCancel ? client.interruption->cancel()
                                            : client.interruption->shut_down();
  return true;
}

void Activity::shut_down() {
  const std::lock_guard lock(mutex_);
  is_shut_down_ = true;
  for (const auto& [id, entry] : entries_) {
    entry.report.client.interruption->shut_down();
  }
}

Activity::ListedSession::ListedSession(Activity& activity, const Client& client)
    : activity_(activity) {
  const std::lock_guard lock(activity.mutex_);
  if (activity.is_shut_down_) {
    client.interruption->shut_down();
  }
  int32_t& id = activity.last_id_;
  do {
    id = id % std::numeric_limits<int32_t>::max() + 1;
  } while (activity.entries_.contains(id));
  Entry entry{{id, client, current_time()}, static_cast<int32_t>(activity.random_())};
  entry_ = &activity.entries_.emplace(id, std::move(entry)).first->second;
}

Activity::ListedSession::~ListedSession() {
  const int32_t id = entry_->report.id;
  const std::lock_guard lock(activity_.mutex_);
  activity_.entries_.erase(id);
}

void Activity::ListedSession::update(const std::string& application_name, TransactionStatus status,
                                     std::optional<int64_t> transaction_started_at) {
  // Only this session writes them, so it may read them without the lock.
  SessionReport& report = entry_->report;
  if (report.status != status || report.transaction_started_at != transaction_started_at ||
      report.application_name != application_name) {
    const std::lock_guard lock(activity_.mutex_);
    report.application_name = application_name;
    report.status = status;
    report.transaction_started_at = transaction_started_at;
  }
}

Activity::ListedStatement::ListedStatement(ListedSession& session, std::string_view outline,
                                           int64_t started_at, bool is_cursor,
                                           const MemoryAccount& memory,
                                           const QueryQueue::Ticket& ticket)
    : session_(session),
      outline_(outline),
      started_at_(started_at),
      is_cursor_(is_cursor),
      memory_(memory),
      ticket_(ticket) {
  const std::lock_guard lock(session.activity_.mutex_);
  session.entry_->statements.push_back(this);
}

Activity::ListedStatement::~ListedStatement() {
  const std::lock_guard lock(session_.activity_.mutex_);
  std::erase(session_.entry_->statements, this);
}

StatementReport Activity::ListedStatement::report() const {
  using enum StatementReport::State;
  const bool awaits_client = awaits_client_.load(std::memory_order_relaxed);
  return {std::string(outline_), started_at_,
          awaits_client         ? kAwaitingClient
          : ticket_.is_queued() ? kQueued
                                : kRunning,
          memory_.used_bytes(), is_cursor_};
}

}  // namespace winnow
