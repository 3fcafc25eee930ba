#include "server/catalog/system_state.h"

#include "server/access/rights.h"

namespace winnow {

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

void require_system_view(const User& user, std::string_view name) {
  require_role(user, name == "audit" ? Right::kAdminister : Right::kRead,
               "view system." + std::string(name));
}

}  // namespace winnow
