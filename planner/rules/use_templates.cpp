#include <algorithm>

#include "functions/casts.h"
#include "planner/rules/rules.h"

namespace winnow::rules {
namespace {

using Kind = Expression::Kind;

/// Without a digit or a `_` in it, a pattern can match a text's digits only with a `%`, which would
/// match any other run of digits as well.
bool is_blind_to_digits(const ExpressionPointer& condition) {
  const Expressions& arguments = condition->arguments;
  if (condition->kind == Kind::kAnd || condition->kind == Kind::kOr || condition->calls("not")) {
    return std::ranges::all_of(arguments, is_blind_to_digits);
  }
  if (condition->kind != Kind::kCall ||
      condition->function->name.find("~~") == std::string_view::npos) {
    return false;
  }
  const Expression& text =
      arguments[0]->calls(kCastName) ? *arguments[0]->arguments[0] : *arguments[0];
  const Value& pattern = arguments[1]->value;
  return text.kind == Kind::kColumn && text.type.is_string() && pattern.type() == kText &&
         !pattern.is_null() &&
         pattern.as<std::string_view>().find_first_of("0123456789_\\") == std::string_view::npos;
}

}  // namespace

void use_templates(Plan& plan, const FunctionContext& /*context*/) {
  plan.for_each_query([](Query& query) {
    query.root.for_each_node([](PlanNode& node) {
      if (auto* scan = node.as<plan::Scan>()) {
        std::ranges::copy_if(scan->filters, std::back_inserter(scan->blind_to_digits),
                             is_blind_to_digits);
      }
    });
  });
}

}  // namespace winnow::rules
