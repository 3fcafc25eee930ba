#include "planner/binder/coercion.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text_form.h"
#include "functions/catalog/object_names.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;

Value read_literal(std::string_view text, Type type, const BindContext& context) {
  const FunctionContext& now = context.functions;
  if (const StoredSql* stored = context.stored_sql) {
    return parse_value(text, type, TimeZone::find(stored->time_zone).value_or(now.time_zone),
                       stored->written_at);
  }
  return parse_value(text, type, now.time_zone, now.transaction_start);
}

ExpressionPointer give_type(const Expression& unknown, Type type, BindContext& context) {
  if (unknown.kind == Kind::kConstant) {
    const Value& literal = unknown.value;
    return bind_value(literal.is_null()
                          ? Value(type)
                          : read_literal(literal.as<std::string_view>(), type, context),
                      context);
  }

  Type& inferred = context.parameter_types[unknown.number - 1];
  if (inferred != kUnknown && inferred != type) {
    throw Error(sqlstate::kAmbiguousParameter,
                "inconsistent types deduced for parameter ${}: {} and {}", unknown.number,
                inferred.name(), type.name());
  }
  inferred = type;
  return make_parameter(unknown.number, type);
}

}  // namespace

ExpressionPointer bind_value(Value value, BindContext& context) {
  if (value.type().element().is_reference()) {
    context.open_catalog();
    value = resolve_references(std::move(value), context.functions);
  }
  return make_constant(std::move(value));
}

ExpressionPointer try_coerce(const ExpressionPointer& expression, Type type, CastContext where,
                             BindContext& context) {
  const Type from = expression->type;
  if (from == type) {
    return expression;
  }
  if (from == kUnknown) {
    return give_type(*expression, type, context);
  }
  if (!can_cast(from, type, where)) {
    return nullptr;
  }
  if (type.element().is_reference()) {
    context.open_catalog();
  }
  return make_expression(Kind::kCall, type, {expression}, &cast_function(from, type));
}

ExpressionPointer coerce(const ExpressionPointer& expression, Type type, BindContext& context) {
  ExpressionPointer coerced = try_coerce(expression, type, CastContext::kImplicit, context);
  WINNOW_CHECK(coerced != nullptr);
  return coerced;
}

ExpressionPointer settle_type(const ExpressionPointer& expression, BindContext& context) {
  return expression->type == kUnknown ? coerce(expression, kText, context) : expression;
}

std::vector<Type> types_of(const Expressions& expressions) {
  std::vector<Type> types(expressions.size());
  std::ranges::transform(expressions, types.begin(), &Expression::type);
  return types;
}

Type unify(Expressions& expressions, std::string_view construct, BindContext& context) {
  const std::vector<Type> types = types_of(expressions);
  const std::optional<Type> common = common_type(types);
  if (!common) {
    std::vector<std::string> names;
    for (const Type type : types) {
      if (type != kUnknown && std::ranges::count(names, type.name()) == 0) {
        names.push_back(type.name());
      }
    }
    throw Error(sqlstate::kDatatypeMismatch, "{} types {} cannot be matched", construct,
                fmt::join(names, " and "));
  }
  for (ExpressionPointer& expression : expressions) {
    expression = coerce(expression, *common, context);
  }
  return *common;
}

}  // namespace winnow
