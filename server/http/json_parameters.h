#pragma once

#include <span>
#include <vector>

#include "server/json.h"
#include "server/session/session.h"

namespace winnow::http {

/// The values of a statement's parameters, from the `params` of a request.
///
/// Each is typed as its SQL literal would be. A number or a boolean has a type of its own; a string
/// or null takes one from its use; and an array does as its elements do.
std::vector<Value> bind_json_parameters(Session& session, const PreparedStatement& statement,
                                        std::span<const Json> parameters);

}  // namespace winnow::http
