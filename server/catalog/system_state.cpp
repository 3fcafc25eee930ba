#include "server/catalog/system_state.h"

#include <algorithm>

#include "server/access/rights.h"

namespace winnow {
namespace {

Right right_for_system_view(std::string_view name) {
  return name == "audit" ? Right::kAdminister : Right::kRead;
}

}  // namespace

std::shared_ptr<const Snapshot> visible_part(std::shared_ptr<const Snapshot> snapshot,
                                             const User& user) {
  if (!user.tables) {
    return snapshot;
  }
  auto part = std::make_shared<Snapshot>(*snapshot);
  std::erase_if(part->tables,
                [&](const auto& entry) { return !permits(user, Right::kSee, entry.first); });
  return part;
}

std::vector<User> list_users(const Settings& settings, const User& user) {
  std::vector<User> users(settings.users.size());
  std::ranges::transform(settings.users, users.begin(), &Account::user);
  return users.empty() ? std::vector{user} : users;
}

bool may_read_system_view(const User& user, std::string_view name) {
  return permits(user, right_for_system_view(name));
}

void require_system_view(const User& user, std::string_view name) {
  require_role(user, right_for_system_view(name), "view system." + std::string(name));
}

}  // namespace winnow
