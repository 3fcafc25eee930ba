#include "server/session_registry.h"

#include <limits>

namespace winnow {

void SessionRegistry::cancel(SessionKey key) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(key.id);
  if (found != entries_.end() && found->second.secret == key.secret) {
    found->second.interruption->cancel();
  }
}

void SessionRegistry::shut_down() {
  const std::scoped_lock lock(mutex_);
  is_shut_down_ = true;
  for (const auto& [id, entry] : entries_) {
    entry.interruption->shut_down();
  }
}

SessionKey SessionRegistry::add(Interruption& interruption) {
  const std::scoped_lock lock(mutex_);
  if (is_shut_down_) {
    interruption.shut_down();
  }
  const Entry entry{static_cast<int32_t>(random_()), &interruption};
  do {
    last_id_ = last_id_ % std::numeric_limits<int32_t>::max() + 1;
  } while (!entries_.emplace(last_id_, entry).second);
  return {last_id_, entry.secret};
}

void SessionRegistry::remove(SessionKey key) {
  const std::scoped_lock lock(mutex_);
  entries_.erase(key.id);
}

}  // namespace winnow
