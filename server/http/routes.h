#pragma once

#include <memory>
#include <variant>

#include "server/http/exchange.h"
#include "server/http/gate.h"
#include "server/services.h"

namespace winnow::http {

/// An answer that the head alone has settled, or the exchange that wants the body.
using Routing = std::variant<Response, std::unique_ptr<Exchange>>;

/// Checks who is asking, and finds what they ask for. May throw, as an exchange may.
Routing route(const MessageHead& head, Gate& gate, const Services& services);

}  // namespace winnow::http
