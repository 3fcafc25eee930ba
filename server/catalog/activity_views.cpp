#include "server/catalog/activity_views.h"

#include <algorithm>

#include "core/time/timestamp.h"
#include "core/types/inet.h"
#include "core/types/object_id.h"
#include "server/catalog/gathering.h"
#include "server/session/session.h"

namespace winnow {
namespace {

using State = StatementReport::State;

std::optional<std::string> unless_empty(std::string text) {
  return text.empty() ? std::nullopt : std::optional(std::move(text));
}

/// As a vector of inet holds it.
std::optional<std::string> stored_address(const Client& client) {
  const std::optional<Inet> address = Inet::parse(client.address);
  return address ? std::optional<std::string>(address->encode()) : std::nullopt;
}

void list_running_statements(const SystemState& state, RowWriter& rows) {
  const int64_t now = current_time();
  for (const SessionReport& session : state.engine.activity().list(state.user)) {
    const Client& client = session.client;
    for (const StatementReport& statement : session.statements) {
      const char* doing = statement.state == State::kRunning  ? "running"
                          : statement.state == State::kQueued ? "queued"
                                                              : "waiting for client";
      rows.add(session.id, client.login.user_name, session.application_name,
               name_of(client.protocol), stored_address(client), doing, statement.started_at,
               static_cast<double>(std::max<int64_t>(now - statement.started_at, 0)) / 1000,
               statement.memory_bytes, statement.outline);
    }
  }
}

void list_past_statements(const SystemState& state, RowWriter& rows) {
  for (const PastStatement& past : state.engine.history().list()) {
    if (may_oversee(state.user, past.user_name)) {
      const FunnelCounters& funnel = past.funnel;
      rows.add(past.session_id, past.user_name, past.application_name, past.started_at,
               past.elapsed_ms, unless_empty(past.outline), past.rows,
               past.error ? std::optional(past.error->code) : std::nullopt, funnel.partitions_total,
               funnel.partitions_pruned_by_range, funnel.partitions_pruned_by_bloom,
               funnel.partitions_pruned_by_index, funnel.partitions_not_needed,
               funnel.partitions_read, funnel.blocks_read, funnel.rows_read,
               funnel.rows_pruned_by_runtime_filter, funnel.index_bytes_read,
               funnel.data_bytes_read, past.spilled_bytes);
    }
  }
}

void list_deletions(const SystemState& state, RowWriter& rows) {
  for (const AuditEntry& entry : state.engine.database().audit()) {
    if (permits(state.user, Right::kAdminister, entry.table_name)) {
      rows.add(entry.at, entry.user_name, entry.table_name, entry.command, entry.row_count,
               entry.erased_at);
    }
  }
}

void list_servers(const SystemState& state, RowWriter& rows) {
  for (const Member& member :
       is_superuser(state.user) ? state.engine.database().members() : std::vector<Member>()) {
    rows.add(member.id, member.name, member.is_self, member.joined_at, member.renewed_at,
             member.commit_number, member.held_partitions.size());
  }
}

std::string_view idle_state_of(TransactionStatus status) {
  return status == TransactionStatus::kIdle      ? "idle"
         : status == TransactionStatus::kInBlock ? "idle in transaction"
                                                 : "idle in transaction (aborted)";
}

/// Null if the session is idle. In a block, a statement that awaits its client is a portal at rest.
const StatementReport* find_active_statement(const SessionReport& session) {
  const auto found =
      std::ranges::find_if(session.statements, [&](const StatementReport& statement) {
        return statement.state != State::kAwaitingClient ||
               (session.status == TransactionStatus::kIdle && !statement.is_cursor);
      });
  return found == session.statements.end() ? nullptr : &*found;
}

void list_backends(const SystemState& state, RowWriter& rows) {
  for (const SessionReport& session : state.engine.activity().list(state.user)) {
    const StatementReport* active = find_active_statement(session);
    const State doing = active ? active->state : State::kAwaitingClient;
    const std::string& user_name = session.client.login.user_name;
    constexpr std::nullopt_t kNone = std::nullopt;
    rows.add(fixed::kDatabase.oid, fixed::kDatabase.name, session.id, kNone, role_oid(user_name),
             user_name, session.application_name, stored_address(session.client), kNone, kNone,
             session.started_at, session.transaction_started_at,
             active ? std::optional(active->started_at) : kNone, kNone,
             unless_empty(doing == State::kRunning  ? ""
                          : doing == State::kQueued ? "Lock"
                                                    : "Client"),
             unless_empty(doing == State::kRunning  ? ""
                          : doing == State::kQueued ? "QueryQueue"
                                                    : "ClientRead"),
             active ? "active" : idle_state_of(session.status), kNone, kNone, kNone,
             active ? active->outline : "", "client backend");
  }
}

void list_cursors(const SystemState& state, RowWriter& rows) {
  for (const auto& [name, cursor] : state.session.cursors().all()) {
    rows.add(name, cursor.outline(), cursor.syntax().is_held, cursor.syntax().is_binary, false,
             std::nullopt);
  }
}

void list_named_statements(const SystemState& state, RowWriter& rows) {
  for (const auto& [name, named] : state.session.named_statements().all()) {
    if (!name.empty()) {
      std::vector<Value> types;
      for (const Type type : named->description.parameter_types) {
        types.push_back(Value::of<std::string_view>(
            kRegType, ObjectReference{type.oid(), type.name()}.encode()));
      }
      rows.add(name, named->sql ? std::optional(*named->sql) : std::nullopt, std::nullopt,
               Value::array(kRegType, types), named->sql == nullptr, 0, std::nullopt);
    }
  }
}

}  // namespace

std::vector<View> own_activity_views() {
  return {
      {"queries",
       {{"pid", kInteger},
        {"user_name", kText},
        {"application_name", kText},
        {"protocol", kText},
        {"client_address", kInet},
        {"state", kText},
        {"started_at", kTimestampTz},
        {"elapsed_ms", kDouble},
        {"memory_bytes", kBigInt},
        {"query", kText}},
       list_running_statements},
      {"query_history",
       {{"pid", kInteger},
        {"user_name", kText},
        {"application_name", kText},
        {"started_at", kTimestampTz},
        {"elapsed_ms", kDouble},
        {"query", kText},
        {"row_count", kBigInt},
        {"error_code", kText},
        {"partitions_total", kBigInt},
        {"partitions_pruned_by_range", kBigInt},
        {"partitions_pruned_by_bloom", kBigInt},
        {"partitions_pruned_by_index", kBigInt},
        {"partitions_not_needed", kBigInt},
        {"partitions_read", kBigInt},
        {"blocks_read", kBigInt},
        {"rows_read", kBigInt},
        {"rows_pruned_by_runtime_filter", kBigInt},
        {"index_bytes_read", kBigInt},
        {"data_bytes_read", kBigInt},
        {"spilled_bytes", kBigInt}},
       list_past_statements},
      {"audit",
       {{"at", kTimestampTz},
        {"user_name", kText},
        {"table_name", kText},
        {"command", kText},
        {"row_count", kBigInt},
        {"erased_at", kTimestampTz}},
       list_deletions},
      {"servers",
       {{"server_id", kBigInt},
        {"name", kText},
        {"is_self", kBoolean},
        {"joined_at", kTimestampTz},
        {"renewed_at", kTimestampTz},
        {"commit_number", kBigInt},
        {"held_partitions", kBigInt}},
       list_servers},
  };
}

const std::vector<View>& activity_views() {
  static const std::vector<View> all = {
      {"pg_stat_activity",
       {{"datid", kOid},
        {"datname", kPgName},
        {"pid", kInteger},
        {"leader_pid", kInteger},
        {"usesysid", kOid},
        {"usename", kPgName},
        {"application_name", kText},
        {"client_addr", kInet},
        {"client_hostname", kText},
        {"client_port", kInteger},
        {"backend_start", kTimestampTz},
        {"xact_start", kTimestampTz},
        {"query_start", kTimestampTz},
        {"state_change", kTimestampTz},
        {"wait_event_type", kText},
        {"wait_event", kText},
        {"state", kText},
        {"backend_xid", kXid},
        {"backend_xmin", kXid},
        {"query_id", kBigInt},
        {"query", kText},
        {"backend_type", kText}},
       list_backends},
      {"pg_cursors",
       {{"name", kText},
        {"statement", kText},
        {"is_holdable", kBoolean},
        {"is_binary", kBoolean},
        {"is_scrollable", kBoolean},
        {"creation_time", kTimestampTz}},
       list_cursors},
      {"pg_prepared_statements",
       {{"name", kText},
        {"statement", kText},
        {"prepare_time", kTimestampTz},
        {"parameter_types", kRegType.array()},
        {"from_sql", kBoolean},
        {"generic_plans", kBigInt},
        {"custom_plans", kBigInt}},
       list_named_statements},
  };
  return all;
}

}  // namespace winnow
