#include "server/session/statement_control.h"

#include "server/session/session.h"

namespace winnow {

int32_t StatementControl::session_id() const {
  return session_.key().id;
}

bool StatementControl::signal_session(int32_t id, Signal signal) {
  if (session_.engine().activity().signal(user_, id, signal)) {
    return true;
  }
  const std::lock_guard lock(mutex_);
  session_.notify({"WARNING", sqlstate::kWarning, fmt::format("there is no session {}", id)});
  return false;
}

std::string StatementControl::change_setting(std::string_view name,
                                             std::optional<std::string_view> value, bool is_local) {
  const std::lock_guard lock(mutex_);
  session_.change_setting(name, value, is_local);
  return session_.find_setting(name).value().value;
}

std::string StatementControl::export_snapshot() {
  const std::lock_guard lock(mutex_);
  return session_.block_.transaction_without_held_rows().export_snapshot();
}

std::optional<std::string> StatementControl::find_setting(std::string_view name) {
  const std::lock_guard lock(mutex_);
  const std::optional<SettingInForce> setting = session_.find_setting(name);
  return setting ? std::optional(setting->value) : std::nullopt;
}

}  // namespace winnow
