#pragma once

#include <string_view>
#include <vector>

#include "parser/ast.h"

namespace winnow {

/// The statements in `sql`. Throws 42601 for bad syntax, and 0A000 for SQL that Winnow lacks.
/// Thread-safe.
std::vector<ast::Statement> parse_sql(std::string_view sql);

}  // namespace winnow
