#pragma once

#include <span>
#include <string_view>

#include "core/error.h"

namespace winnow {

/// Why the grammar rejected a statement, given its tokens up to the one at which parsing stopped,
/// which is empty at the end of the text. Where that token begins something that PostgreSQL has,
/// the answer is a refusal that names it (0A000), and otherwise a syntax error.
Error explain_parse_failure(std::span<const std::string_view> tokens);

}  // namespace winnow
