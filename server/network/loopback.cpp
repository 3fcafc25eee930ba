#include "server/network/loopback.h"

#include <optional>

#include "core/text.h"
#include "core/types/inet.h"

namespace winnow {

bool is_loopback(std::string_view host) {
  if (equals_ignoring_case(host, "localhost")) {
    return true;
  }
  const std::optional<Inet> address = Inet::parse(host);
  if (!address || host.find('/') != std::string_view::npos) {
    return false;
  }
  return Inet::parse(address->is_v6 ? "::1" : "127.0.0.0/8")->contains_or_equals(*address);
}

}  // namespace winnow
