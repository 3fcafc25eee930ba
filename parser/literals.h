#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parser/ast.h"

namespace winnow {

/// The value of a string token, in any of its three forms.
std::string decode_string(std::string_view token);

/// The name that a word or a quoted word stands for.
ast::Name decode_name(std::string_view token, size_t offset);

/// Reads from `offset` a list of plain literals and parameters, if a closing bracket follows it,
/// and moves `offset` to that bracket. What it takes, the grammar would read the same way.
std::optional<std::vector<ast::Expression>> scan_literals(std::string_view sql, size_t& offset);

}  // namespace winnow
