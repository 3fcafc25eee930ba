#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "parser/ast.h"

namespace winnow {

/// Told every so often, while a long text is parsed, about how much memory that has taken. It may
/// throw to stop it.
using ParseProgress = std::function<void(size_t bytes)>;

/// The statements in `sql`. Throws 42601 for bad syntax, and 0A000 for SQL that Winnow lacks.
/// Thread-safe.
std::vector<ast::Statement> parse_sql(std::string_view sql,
                                      const ParseProgress& on_progress = nullptr);

/// The same for a text that is the name of a type and no more.
ast::TypeName parse_type_name(std::string_view text);

}  // namespace winnow
