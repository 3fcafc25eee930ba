#pragma once

#include <string>
#include <vector>

#include "parser/query_ast.h"

namespace winnow {

/// Some of a call's arguments, and the keyword before them: none for the first.
struct ArgumentGroup {
  std::string keyword;  ///< In lower case.
  std::vector<ast::Expression> arguments;
};

/// The plain call that EXTRACT, SUBSTRING, TRIM or OVERLAY stands for. Throws 42601 if `function`
/// does not take those keywords.
ast::Expression read_keyword_call(const ast::Name& function, std::vector<ArgumentGroup> groups);

/// Puts the argument that was written `parameter => value` in its place among `arguments`, which
/// get defaults as needed. Only make_interval has named parameters.
void place_named_argument(const ast::Name& function, const ast::Name& parameter,
                          ast::Expression value, std::vector<ast::Expression>& arguments);

}  // namespace winnow
