#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "core/memory.h"
#include "functions/session_control.h"
#include "server/session/client.h"
#include "server/session/query_queue.h"

namespace winnow {

enum class TransactionStatus : uint8_t { kIdle, kInBlock, kFailed };

/// Names a session to other connections. The secret proves the right to cancel its statement.
struct SessionKey {
  int32_t id = 0;
  int32_t secret = 0;
};

struct StatementReport {
  enum class State : uint8_t { kRunning, kQueued, kAwaitingClient };

  std::string outline;
  int64_t started_at = 0;
  State state = State::kRunning;
  size_t memory_bytes = 0;
  bool is_cursor = false;
};

struct SessionReport {
  int32_t id = 0;
  Client client;
  int64_t started_at = 0;
  std::string application_name = {};
  TransactionStatus status = TransactionStatus::kIdle;
  std::optional<int64_t> transaction_started_at = std::nullopt;
  std::vector<StatementReport> statements = {};  ///< Several where cursors are open.
};

/// The open sessions of both protocols and their statements, so that they can be seen and ended.
/// Thread-safe.
class Activity {
 public:
  class ListedSession;
  class ListedStatement;

  /// Those that the user may see: their own, or for a superuser all.
  std::vector<SessionReport> list(const User& viewer) const;

  /// Does nothing unless a session has exactly this key.
  void cancel(SessionKey key);
  /// Returns whether there is such a session. Throws 42501 if the user may not see it.
  bool signal(const User& sender, int32_t id, SessionControl::Signal signal);

  /// Ends the statements of all sessions, and of those that open later, with 57P01.
  void shut_down();

 private:
  struct Entry {
    SessionReport report;  ///< Without its statements.
    int32_t secret = 0;
    std::vector<const ListedStatement*> statements = {};
  };

  mutable std::mutex mutex_;  ///< Guards all the rest.
  std::map<int32_t, Entry> entries_;
  int32_t last_id_ = 0;
  std::random_device random_;
  bool is_shut_down_ = false;
};

/// Is listed for as long as it lives.
class Activity::ListedSession {
 public:
  ListedSession(Activity& activity, const Client& client);
  ListedSession(const ListedSession&) = delete;
  ListedSession& operator=(const ListedSession&) = delete;
  ~ListedSession();

  SessionKey key() const { return {entry_->report.id, entry_->secret}; }

  void update(const std::string& application_name, TransactionStatus status,
              std::optional<int64_t> transaction_started_at);

 private:
  friend class Activity::ListedStatement;

  Activity& activity_;
  Entry* entry_ = nullptr;
};

/// Likewise. All that it is given outlives it.
class Activity::ListedStatement {
 public:
  ListedStatement(ListedSession& session, std::string_view outline, int64_t started_at,
                  bool is_cursor, const MemoryAccount& memory, const QueryQueue::Ticket& ticket);
  ListedStatement(const ListedStatement&) = delete;
  ListedStatement& operator=(const ListedStatement&) = delete;
  ~ListedStatement();

  void set_awaits_client(bool awaits) { awaits_client_.store(awaits, std::memory_order_relaxed); }

  StatementReport report() const;

 private:
  ListedSession& session_;
  std::string_view outline_;
  int64_t started_at_;
  bool is_cursor_;
  const MemoryAccount& memory_;
  const QueryQueue::Ticket& ticket_;
  std::atomic<bool> awaits_client_ = true;
};

/// Whether `viewer` may see and end the sessions and statements of the user of that name.
bool may_oversee(const User& viewer, std::string_view user_name);

}  // namespace winnow
