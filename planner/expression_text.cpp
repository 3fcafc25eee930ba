#include "planner/expression_text.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/text.h"
#include "core/text_form.h"
#include "functions/casts.h"
#include "functions/function_table.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;

/// Control characters are escaped, so that a value cannot pass for a line of the plan.
std::string quote(std::string_view text, char mark) {
  std::string quoted(1, mark);
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ') {
      quoted += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      quoted.append(c == mark ? 2 : 1, c);
    }
  }
  return quoted + mark;
}

std::string spell_operator(std::string_view name) {
  if (name.find("~~") == std::string_view::npos) {
    return to_upper(name);
  }
  return fmt::format("{}{}LIKE", name.starts_with('!') ? "NOT " : "",
                     name.ends_with('*') ? "I" : "");
}

class Speller {
 public:
  explicit Speller(const TimeZone& zone) : zone_(zone) {}

  std::string spell(const Expression& expression) const {
    const Expressions& arguments = expression.arguments;
    switch (expression.kind) {
      case Kind::kConstant:
        return spell_value(expression.value, zone_);
      case Kind::kColumn:
        return spell_name(expression.name);
      case Kind::kParameter:
        return fmt::format("${}", expression.number);
      case Kind::kLet:
        return fmt::format("({} FOR {} = {})", spell(*arguments[2]), spell(*arguments[0]),
                           spell(*arguments[1]));
      case Kind::kHeld:
        return fmt::format("#{}", expression.number);
      case Kind::kSubquery:
        return fmt::format("(subplan {})", expression.number + 1);
      case Kind::kCall:
        return spell_call(expression);
      case Kind::kAnd:
        return fmt::format("({})", spell_all(arguments, " AND "));
      case Kind::kOr:
        return fmt::format("({})", spell_all(arguments, " OR "));
      case Kind::kCase:
        return spell_case(arguments);
      case Kind::kCoalesce:
        return fmt::format("COALESCE({})", spell_all(arguments, ", "));
      case Kind::kArray:
        return fmt::format("ARRAY[{}]", spell_all(arguments, ", "));
      case Kind::kAny:
      case Kind::kAll:
        return fmt::format("({} {} {} ({}))", spell(*arguments[0]),
                           spell_operator(expression.function->name),
                           expression.kind == Kind::kAny ? "ANY" : "ALL", spell(*arguments[1]));
      case Kind::kInSet:
        break;
    }
    const Vector& members = expression.set->members();
    const auto member = [&](size_t index) { return spell_value(members.value_at(index), zone_); };
    return fmt::format("({} IN ({}))", spell(*arguments[0]),
                       spell_list(members.size(), ", ", member, 3));
  }

 private:
  std::string spell_all(const Expressions& list, std::string_view separator) const {
    return spell_list(list.size(), separator, [&](size_t index) { return spell(*list[index]); });
  }

  std::string spell_call(const Expression& call) const {
    const std::string_view name = call.function->name;
    if (name == kCastName) {
      return fmt::format("{}::{}", spell(*call.arguments[0]), call.type.name());
    }
    if (name.starts_with('[')) {
      const Expressions bounds(call.arguments.begin() + 1, call.arguments.end());
      return fmt::format("{}[{}]", spell(*call.arguments[0]), spell_all(bounds, ":"));
    }
    if (!is_operator(name)) {
      return fmt::format("{}({})", name, spell_all(call.arguments, ", "));
    }
    const std::string op = spell_operator(name);
    const std::string first = spell(*call.arguments[0]);
    if (call.arguments.size() == 2) {
      return fmt::format("({} {} {})", first, op, spell(*call.arguments[1]));
    }
    return name.starts_with("is ") ? fmt::format("({} {})", first, op)
                                   : fmt::format("({} {})", op, first);
  }

  std::string spell_case(const Expressions& arms) const {
    const auto arm = [&](size_t index) {
      return fmt::format("WHEN {} THEN {}", spell(*arms[2 * index]), spell(*arms[2 * index + 1]));
    };
    return fmt::format("CASE {} ELSE {} END", spell_list(arms.size() / 2, " ", arm),
                       spell(*arms.back()));
  }

  const TimeZone& zone_;
};

}  // namespace

std::string spell_name(std::string_view name) {
  const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_'; };
  const bool plain =
      !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_plain);
  return plain ? std::string(name) : quote(name, '"');
}

std::string spell_value(const Value& value, const TimeZone& zone) {
  if (value.is_null()) {
    return "NULL";
  }
  if (value.type() == kBoolean) {
    return value.as<bool>() ? "true" : "false";
  }
  const std::string text = format_value(value, zone);
  return value.type().is_number() ? text : quote(text, '\'');
}

std::string spell_expression(const Expression& expression, const TimeZone& zone) {
  return Speller(zone).spell(expression);
}

}  // namespace winnow
