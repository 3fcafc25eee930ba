#pragma once

#include <string>

#include "server/json.h"

namespace winnow {

/// The JSON answer of /query for people to read: rows in aligned columns, as psql shows them, or
/// the name of a command.
std::string lay_out_answer(const Json& answer);

}  // namespace winnow
