#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "config/user.h"
#include "storage/snapshot.h"

namespace winnow {

class Engine;

/// What the views of one statement show.
struct SystemState {
  std::shared_ptr<const Snapshot> snapshot;  ///< With only the tables that the user may see.
  std::vector<SettingInForce> settings;
  User user;
  std::vector<User> users;  ///< All that there are, which includes `user`.
  Engine& engine;
};

/// `snapshot` without the tables and views that `user` may not see.
std::shared_ptr<const Snapshot> visible_part(std::shared_ptr<const Snapshot> snapshot,
                                             const User& user);

/// Throws 42501 unless `user` may read that view of the schema `system`.
void require_system_view(const User& user, std::string_view name);

}  // namespace winnow
