#include "parser/antlr/keyword_calls.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "parser/antlr/nodes.h"

namespace winnow {

using nodes::Kind;

ast::Expression read_keyword_call(const ast::Name& function, std::vector<ArgumentGroup> groups) {
  const std::string side = std::exchange(groups.front().keyword, "");
  // Such as "substring _ from _ for _".
  std::string shape = function.text;
  std::vector<ast::Expression> arguments;
  for (ArgumentGroup& group : groups) {
    shape += group.keyword.empty() ? "" : ' ' + group.keyword;
    for (ast::Expression& argument : group.arguments) {
      shape += " _";
      arguments.push_back(std::move(argument));
    }
  }
  const auto call = [&](std::string name) {
    return nodes::make_call(std::move(name), function.offset, std::move(arguments));
  };

  if (shape == "trim _" || shape == "trim _ _" || shape == "trim from _" ||
      shape == "trim from _ _" || shape == "trim _ from _") {
    if (shape == "trim _ from _") {
      std::ranges::reverse(arguments);
    }
    return call(side == "leading" ? "ltrim" : side == "trailing" ? "rtrim" : "btrim");
  }

  shape += side;
  if (shape == "extract _ from _" && arguments[0].kind == Kind::kColumn) {
    arguments[0] = nodes::make(Kind::kString, arguments[0].offset, arguments[0].name.back().text);
  } else if (shape == "substring _ for _") {
    arguments.insert(arguments.begin() + 1, nodes::make(Kind::kNumber, function.offset, "1"));
  } else if (shape == "substring _ for _ from _") {
    std::swap(arguments[1], arguments[2]);
  } else if (shape != "extract _ from _" && shape != "substring _ from _" &&
             shape != "substring _ from _ for _" && shape != "overlay _ placing _ from _" &&
             shape != "overlay _ placing _ from _ for _") {
    throw Error(sqlstate::kSyntaxError, "syntax error in the arguments of {}",
                quote_for_message(function.text))
        .at(function.offset);
  }
  return call(function.text);
}

void place_named_argument(const ast::Name& function, const ast::Name& parameter,
                          ast::Expression value, std::vector<ast::Expression>& arguments) {
  constexpr auto kParameters = std::to_array<std::string_view>(
      {"years", "months", "weeks", "days", "hours", "mins", "secs"});
  if (function.text != "make_interval") {
    throw not_supported("a named argument of " + quote_for_message(function.text))
        .at(parameter.offset);
  }
  const auto* found = std::ranges::find(kParameters, parameter.text);
  if (found == kParameters.end()) {
    throw Error(sqlstate::kUndefinedFunction, "make_interval has no parameter {}",
                quote_for_message(parameter.text))
        .at(parameter.offset);
  }
  arguments.resize(kParameters.size(), nodes::make(Kind::kNumber, function.offset, "0"));
  ast::Expression& place = arguments[found - kParameters.begin()];
  if (place.offset != function.offset) {
    throw Error(sqlstate::kSyntaxError, "argument name {} used more than once",
                quote_for_message(parameter.text))
        .at(parameter.offset);
  }
  place = std::move(value);
}

}  // namespace winnow
