#include "server/network/conversation.h"

#include "config/units.h"

namespace winnow {

void drop_consumed(std::string& buffer, size_t count) {
  constexpr size_t kMostIdleBytes = size_t{4} << 20;
  buffer.erase(0, count);
  if (buffer.empty() && buffer.capacity() > kMostIdleBytes) {
    buffer.shrink_to_fit();
  }
}

Error TimeLimit::expired() const {
  return Error(state, "terminating connection: the client has taken longer than {} ({})", setting,
               format_duration(time))
      .exceeding(setting);
}

}  // namespace winnow
