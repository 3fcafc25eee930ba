#pragma once

#include <mutex>

#include "config/user.h"
#include "functions/session_control.h"

namespace winnow {

class Session;

/// The session as the functions of one statement reach it, from any of its threads.
class StatementControl final : public SessionControl {
 public:
  StatementControl(Session& session, const User& user) : session_(session), user_(user) {}

  int32_t session_id() const override;
  bool signal_session(int32_t id, Signal signal) override;
  std::string change_setting(std::string_view name, std::optional<std::string_view> value,
                             bool is_local) override;
  std::string export_snapshot() override;

  std::optional<std::string> find_setting(std::string_view name);

 private:
  Session& session_;
  const User& user_;
  std::mutex mutex_;  ///< Guards the session's settings, notices and transaction.
};

}  // namespace winnow
