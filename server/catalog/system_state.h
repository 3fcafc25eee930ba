#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "config/user.h"
#include "storage/snapshot.h"

namespace winnow {

class Engine;
class Session;

/// What the views of one statement show.
struct SystemState {
  std::shared_ptr<const Snapshot> snapshot;  ///< With only the tables that the user may see.
  std::vector<SettingInForce> settings;
  User user;
  std::vector<User> users;  ///< All that there are, which includes `user`.
  Engine& engine;
  Session& session;
};

/// `snapshot` without the tables and views that `user` may not see.
std::shared_ptr<const Snapshot> visible_part(std::shared_ptr<const Snapshot> snapshot,
                                             const User& user);

/// Those of the settings; or without any, `user` alone.
std::vector<User> list_users(const Settings& settings, const User& user);

/// For a view of the schema `system`. The second throws 42501 where the first says no.
bool may_read_system_view(const User& user, std::string_view name);
void require_system_view(const User& user, std::string_view name);

}  // namespace winnow
