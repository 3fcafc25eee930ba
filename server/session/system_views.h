#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "planner/plan.h"
#include "server/session/session_settings.h"

namespace winnow {

/// What the views of one statement show.
struct SystemState {
  std::shared_ptr<const Snapshot> snapshot;
  std::vector<SettingInForce> settings;
};

/// The view of the schema `system` with this name, if there is one.
std::optional<plan::SystemView> find_system_view(std::string_view name, SystemState state);

/// The server's settings and the session's as one list, by name.
std::vector<SettingInForce> settings_in_force(const Settings& server,
                                              const SessionSettings& session);

}  // namespace winnow
