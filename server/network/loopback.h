#pragma once

#include <string_view>

namespace winnow {

/// Whether `host` is "localhost", ::1 or an address in 127.0.0.0/8. No name is ever resolved, since
/// whoever owns a name decides what it resolves to.
bool is_loopback(std::string_view host);

}  // namespace winnow
