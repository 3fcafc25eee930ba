#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The keywords of PostgreSQL 15, which decide what a client must put in quotes.
namespace winnow {

struct Keyword {
  std::string_view word;
  char category;  ///< As pg_get_keywords has it.
  std::string_view category_name;
  bool is_bare_label;  ///< It may name a column of a result without AS.
};

/// In alphabetical order.
const std::vector<Keyword>& keywords();

/// `name` as SQL must spell it.
std::string quote_identifier(std::string_view name);
/// The reverse, from the double quote at the front of `rest`. Gives nothing if it is not closed.
std::optional<std::string> take_quoted_identifier(std::string_view& rest);

}  // namespace winnow
