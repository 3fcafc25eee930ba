#include "functions/scalar/vectorize.h"
#include "functions/session_control.h"
#include "functions/topics.h"

namespace winnow {
namespace {

SessionControl& session_of(const Call& call) {
  if (!call.context.session) {
    throw not_supported("a function on sessions in a load");
  }
  return *call.context.session;
}

int64_t backend_pid(const Call& call) {
  return session_of(call).session_id();
}

template <SessionControl::Signal Kind>
bool signal_backend(const Call& call, int64_t id) {
  return session_of(call).signal_session(static_cast<int32_t>(id), Kind);
}

std::string set_config(const Call& call, std::string_view name,
                       std::optional<std::string_view> value, std::optional<bool> is_local) {
  return session_of(call).change_setting(name, value, is_local.value_or(false));
}

std::string export_snapshot(const Call& call) {
  return session_of(call).export_snapshot();
}

/// No session has such a lock, since none can take one.
std::string_view release_advisory_locks() {
  return "";
}

}  // namespace

void add_session_functions(FunctionList& table) {
  using enum SessionControl::Signal;
  table.begin_topic("Sessions");
  table.define("pg_backend_pid", "This session's `pid` in `system.queries`.")
      .scalar({}, kInteger, vectorize<backend_pid>);
  table
      .define("pg_cancel_backend",
              "Ends that session's statement. False if there is no such session.")
      .scalar({kInteger}, kBoolean, vectorize<signal_backend<kCancel>>)
      .as_volatile();
  table.define("pg_terminate_backend", "Ends its connection too.")
      .scalar({kInteger}, kBoolean, vectorize<signal_backend<kTerminate>>)
      .as_volatile();
  table.define("set_config", "`SET`, or with `true`, `SET LOCAL`. Gives the new value.")
      .scalar({kText, kText, kBoolean}, kText, vectorize<set_config>)
      .as_volatile();
  table
      .define("pg_export_snapshot",
              "A name for `SET TRANSACTION SNAPSHOT`, until the transaction ends.")
      .scalar({}, kText, vectorize<export_snapshot>)
      .as_volatile();
  table.define("pg_advisory_unlock_all", "Does nothing. Pools call it to reset a connection.")
      .scalar({}, kText, vectorize<release_advisory_locks>);
}

}  // namespace winnow
