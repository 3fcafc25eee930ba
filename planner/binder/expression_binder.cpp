#include "planner/binder/expression_binder.h"

#include <algorithm>
#include <array>

#include "core/limits.h"
#include "core/types/number.h"
#include "functions/function_table.h"
#include "planner/binder/coercion.h"
#include "planner/binder/type_names.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;
using Syntax = ast::Expression::Kind;

/// An integer if it fits one, else a bigint, else a numeric.
Value read_number(std::string_view digits) {
  if (const std::optional<int64_t> integer = try_parse_integer(digits)) {
    return Value::of(fits(*integer, kInteger) ? kInteger : kBigInt, *integer);
  }
  const std::optional<Decimal> decimal = Decimal::parse(digits);
  if (!decimal) {
    throw_out_of_range(kNumeric);
  }
  return Value::of(kNumeric, *decimal);
}

ExpressionPointer connect(Kind connective, Expressions operands) {
  return operands.size() == 1 ? operands.front()
                              : make_expression(connective, kBoolean, std::move(operands));
}

ExpressionPointer make_array(Type element_type, Expressions elements) {
  if (element_type.is_array) {
    throw not_supported("an array of more than one dimension");
  }
  return make_expression(Kind::kArray, element_type.array(), std::move(elements));
}

bool same_call(const plan::AggregateCall& left, const plan::AggregateCall& right) {
  const auto same = [](const ExpressionPointer& a, const ExpressionPointer& b) {
    return a && b ? same_expression(*a, *b) : a == b;
  };
  return left.function == right.function && left.distinct == right.distinct &&
         same(left.filter, right.filter) &&
         std::ranges::equal(left.arguments, right.arguments, same);
}

}  // namespace

ExpressionPointer ExpressionBinder::bind(const ast::Expression& syntax) {
  return at_offset(syntax.offset, [&] { return dispatch(syntax); });
}

ExpressionPointer ExpressionBinder::bind_condition(const ast::Expression& syntax,
                                                   std::string_view construct) {
  return at_offset(syntax.offset, [&] {
    const ExpressionPointer bound = dispatch(syntax);
    ExpressionPointer condition = try_coerce(bound, kBoolean, CastContext::kImplicit, context_);
    if (!condition) {
      throw Error(sqlstate::kDatatypeMismatch, "argument of {} must be type boolean, not type {}",
                  construct, bound->type.name());
    }
    return condition;
  });
}

ExpressionPointer ExpressionBinder::dispatch(const ast::Expression& syntax) {
  switch (syntax.kind) {
    case Syntax::kNull:
      return make_constant(Value(kUnknown));
    case Syntax::kBoolean:
      return make_constant(Value::boolean(syntax.text == "true"));
    case Syntax::kNumber:
      return make_constant(read_number(syntax.text));
    case Syntax::kString:
      return make_constant(Value::of<std::string_view>(kUnknown, syntax.text));
    case Syntax::kParameter:
      return bind_parameter(syntax);
    case Syntax::kColumn:
      return bind_column(syntax);
    case Syntax::kOperator:
      return bind_operator(syntax);
    case Syntax::kAnd:
    case Syntax::kOr:
      return bind_connective(syntax);
    case Syntax::kNot:
      return call("not", {bind_condition(syntax.arguments.front(), "NOT")});
    case Syntax::kBetween:
      return bind_between(syntax);
    case Syntax::kIn:
      return bind_in(syntax);
    case Syntax::kAny:
    case Syntax::kAll:
      return bind_quantified(syntax);
    case Syntax::kCast:
      return bind_cast(syntax);
    case Syntax::kArray:
      return bind_array(syntax);
    case Syntax::kCase:
    case Syntax::kSimpleCase:
      return bind_case(syntax);
    case Syntax::kCall:
      return bind_call(syntax);
    case Syntax::kDefault:
      break;
  }
  throw Error(sqlstate::kSyntaxError, "DEFAULT is not allowed in this context");
}

Expressions ExpressionBinder::bind_all(std::span<const ast::Expression> list) {
  Expressions bound;
  bound.reserve(list.size());
  for (const ast::Expression& syntax : list) {
    bound.push_back(bind(syntax));
  }
  return bound;
}

ExpressionPointer ExpressionBinder::bind_column(const ast::Expression& syntax) {
  const ast::Name& name = syntax.name.front();
  const bool is_function = name.text == "current_schema" && !name.quoted && syntax.name.size() == 1;
  return is_function ? call(name.text, {}) : make_column(scope_.resolve(syntax.name));
}

ExpressionPointer ExpressionBinder::bind_parameter(const ast::Expression& syntax) {
  const auto& values = context_.parameter_values;
  const auto number = static_cast<size_t>(try_parse_integer(syntax.text).value_or(0));
  if (number == 0 || number > (values ? values->size() : limits::kMaxParameters)) {
    throw Error(sqlstate::kUndefinedParameter, "there is no parameter ${}", syntax.text);
  }
  if (values) {
    return make_constant((*values)[number - 1]);
  }
  std::vector<Type>& types = context_.parameter_types;
  types.resize(std::max(types.size(), number));
  return make_parameter(static_cast<uint32_t>(number), types[number - 1]);
}

ExpressionPointer ExpressionBinder::bind_operator(const ast::Expression& syntax) {
  const std::string& name = syntax.text;
  if (name == "is true" || name == "is false" || name == "is unknown") {
    return call(name, {bind_condition(syntax.arguments.front(), "IS")});
  }
  Expressions arguments = bind_all(syntax.arguments);

  // A test for NULL says nothing of a parameter's type, which a later use may settle.
  if (name == "is null" && arguments.front()->type == kUnknown) {
    return make_expression(Kind::kCall, kBoolean, std::move(arguments),
                           resolve_function(name, {&kText, 1}).function);
  }
  return call(name, std::move(arguments), syntax.arguments);
}

ExpressionPointer ExpressionBinder::bind_connective(const ast::Expression& syntax) {
  const Kind kind = syntax.kind == Syntax::kAnd ? Kind::kAnd : Kind::kOr;
  Expressions operands;
  for (const ast::Expression& operand : syntax.arguments) {
    operands.push_back(bind_condition(operand, kind == Kind::kAnd ? "AND" : "OR"));
  }
  return connect(kind, std::move(operands));
}

ExpressionPointer ExpressionBinder::bind_between(const ast::Expression& syntax) {
  const Expressions parts = bind_all(syntax.arguments);
  const ExpressionPointer at_least = call(">=", {parts[0], parts[1]});
  return connect(Kind::kAnd, {at_least, call("<=", {repeat(parts[0]), parts[2]})});
}

// As in PostgreSQL, the items that read no column become one array if they have a common type with
// the operand, and each of the others is compared on its own.
ExpressionPointer ExpressionBinder::bind_in(const ast::Expression& syntax) {
  const Expressions parts = bind_all(syntax.arguments);
  const ExpressionPointer& operand = parts.front();
  std::vector<Type> types = {operand->type};
  for (const ExpressionPointer& item : std::span(parts).subspan(1)) {
    if (!item->reads_columns) {
      types.push_back(item->type);
    }
  }
  const std::optional<Type> common = types.size() > 2 ? common_type(types) : std::nullopt;

  Expressions alternatives;
  Expressions elements;
  for (size_t index = 1; index < parts.size(); ++index) {
    at_offset(syntax.arguments[index].offset, [&] {
      if (common && !parts[index]->reads_columns) {
        elements.push_back(coerce(parts[index], *common, context_));
      } else {
        alternatives.push_back(call("=", {repeat(operand), parts[index]}));
      }
    });
  }
  if (common) {
    const std::array pair = {*common, *common};
    alternatives.push_back(make_expression(
        Kind::kAny, kBoolean,
        {coerce(operand, *common, context_), make_array(*common, std::move(elements))},
        resolve_function("=", pair).function));
  }
  return connect(Kind::kOr, std::move(alternatives));
}

ExpressionPointer ExpressionBinder::bind_quantified(const ast::Expression& syntax) {
  const Expressions parts = bind_all(syntax.arguments);
  const Type array = parts[1]->type;
  if (array != kUnknown && !array.is_array) {
    throw Error(sqlstate::kWrongObjectType, "op ANY/ALL (array) requires array on right side");
  }
  const std::array pair = {parts[0]->type, array.element()};
  const Signature function = resolve_function(syntax.text, pair);
  if (function.result != kBoolean) {
    throw Error(sqlstate::kWrongObjectType,
                "op ANY/ALL (array) requires operator to yield boolean");
  }
  Expressions arguments = {coerce(parts[0], function.parameters[0], context_),
                           coerce(parts[1], function.parameters[1].array(), context_)};

  // NOT IN by another name, which gains a hash set from being written so.
  if (syntax.kind == Syntax::kAll && syntax.text == "<>") {
    return call("not", {make_expression(Kind::kAny, kBoolean, std::move(arguments),
                                        resolve_function("=", function.parameters).function)});
  }
  return make_expression(syntax.kind == Syntax::kAny ? Kind::kAny : Kind::kAll, kBoolean,
                         std::move(arguments), function.function);
}

ExpressionPointer ExpressionBinder::bind_cast(const ast::Expression& syntax) {
  const DeclaredType declared = resolve_type(*syntax.type);
  const Type type = declared.type;
  const ast::Expression& operand = syntax.arguments.front();
  if (operand.kind != Syntax::kArray || !type.is_array) {
    return try_convert(cast(bind(operand), type), declared, CastContext::kExplicit, context_);
  }
  // The cast reaches inside, so the elements need no common type, and there may be none.
  Expressions elements = bind_all(operand.arguments);
  for (ExpressionPointer& element : elements) {
    if (element->type.is_array) {
      throw not_supported("an array of more than one dimension");
    }
    element = cast(element, type.element());
  }
  return make_array(type.element(), std::move(elements));
}

ExpressionPointer ExpressionBinder::bind_array(const ast::Expression& syntax) {
  if (syntax.arguments.empty()) {
    throw Error(sqlstate::kIndeterminateDatatype, "cannot determine type of empty array")
        .with_hint("Cast it, as in ARRAY[]::integer[].");
  }
  Expressions elements = bind_all(syntax.arguments);
  const Type type = unify(elements, "ARRAY", context_);
  return make_array(type, std::move(elements));
}

ExpressionPointer ExpressionBinder::bind_case(const ast::Expression& syntax) {
  std::span<const ast::Expression> parts = syntax.arguments;
  ExpressionPointer operand;
  if (syntax.kind == Syntax::kSimpleCase) {
    operand = settle_type(bind(parts.front()), context_);
    parts = parts.subspan(1);
  }

  Expressions conditions;
  Expressions results;
  for (; parts.size() > 1; parts = parts.subspan(2)) {
    conditions.push_back(operand ? call("=", {repeat(operand), bind(parts[0])})
                                 : bind_condition(parts[0], "CASE/WHEN"));
    results.push_back(bind(parts[1]));
  }
  results.push_back(bind(parts.front()));
  const Type type = unify(results, "CASE", context_);

  Expressions arms;
  for (size_t arm = 0; arm < conditions.size(); ++arm) {
    arms.insert(arms.end(), {conditions[arm], results[arm]});
  }
  arms.push_back(results.back());
  return make_expression(Kind::kCase, type, std::move(arms));
}

ExpressionPointer ExpressionBinder::bind_call(const ast::Expression& syntax) {
  const std::string& name = syntax.name.back().text;
  if (syntax.name.size() > 2 || (syntax.name.size() == 2 && syntax.name[0].text != "pg_catalog")) {
    throw Error(sqlstate::kUndefinedFunction, "there are no functions in schema {}",
                quote_for_message(syntax.name.front().text));
  }
  if (const auto found = find_functions(name); !found.empty() && found.front().is_aggregate()) {
    return bind_aggregate(syntax);
  }
  if (syntax.star || syntax.distinct || syntax.filtered) {
    throw find_functions(name).empty()
        ? not_supported("the aggregate " + quote_for_message(name))
        : Error(sqlstate::kWrongObjectType, "{} is not an aggregate function", name);
  }

  Expressions arguments = bind_all(syntax.arguments);
  if (name == "coalesce" && !arguments.empty()) {
    const Type type = unify(arguments, "COALESCE", context_);
    return make_expression(Kind::kCoalesce, type, std::move(arguments));
  }
  if (name == "nullif" && arguments.size() == 2) {
    const ExpressionPointer equal = call("=", arguments, syntax.arguments);
    // PostgreSQL compares two kinds of integer, or of time, without casting either.
    const Type first = arguments[0]->type;
    const bool keeps_type =
        first.is_time() || (first.is_integer() && equal->arguments[0]->type.is_integer());
    const ExpressionPointer value = repeat(keeps_type ? arguments[0] : equal->arguments[0]);
    return make_expression(Kind::kCase, value->type,
                           {equal, make_constant(Value(value->type)), value});
  }
  return call(name, std::move(arguments), syntax.arguments);
}

ExpressionPointer ExpressionBinder::bind_aggregate(const ast::Expression& syntax) {
  if (!aggregates_) {
    throw Error(sqlstate::kGroupingError, "aggregate functions are not allowed in {}", clause_);
  }
  context_.functions.check_interruption();
  const std::string& name = syntax.name.back().text;
  const auto written =
      std::span(syntax.arguments).first(syntax.arguments.size() - (syntax.filtered ? 1 : 0));

  ExpressionBinder inner(context_, scope_, "the arguments of an aggregate");
  plan::AggregateCall aggregate;
  aggregate.arguments = inner.bind_all(written);
  const Signature signature = resolve(name, aggregate.arguments, written);
  aggregate.function = signature.function;
  aggregate.distinct = syntax.distinct;
  if (written.empty() && !syntax.star) {
    throw Error(sqlstate::kWrongObjectType,
                "{}(*) must be used to call a parameterless aggregate function", name);
  }
  if (syntax.filtered) {
    aggregate.filter = inner.bind_condition(syntax.arguments.back(), "FILTER");
  }

  for (const plan::AggregateCall& earlier : *aggregates_) {
    if (same_call(earlier, aggregate)) {
      return make_column(earlier.variable);
    }
  }
  if (aggregates_->size() == limits::kMaxResultColumns) {
    throw Error(sqlstate::kTooManyColumns, "a query can have at most {} aggregates",
                limits::kMaxResultColumns);
  }
  aggregate.variable = context_.make_variable(signature.result, name);
  return make_column(aggregates_->emplace_back(std::move(aggregate)).variable);
}

ExpressionPointer ExpressionBinder::repeat(const ExpressionPointer& operand) {
  context_.repeated_parts += operand->node_count - 1;
  if (context_.repeated_parts > limits::kMaxRepeatedParts) {
    throw Error(sqlstate::kStatementTooComplex,
                "BETWEEN, IN, CASE and NULLIF repeat more than {} parts of their operands",
                limits::kMaxRepeatedParts);
  }
  // Its first use may have given a parameter its type.
  return operand->kind == Kind::kParameter
             ? make_parameter(operand->number, context_.parameter_types[operand->number - 1])
             : operand;
}

ExpressionPointer ExpressionBinder::cast(const ExpressionPointer& operand, Type type) {
  ExpressionPointer result = try_coerce(operand, type, CastContext::kExplicit, context_);
  if (!result) {
    throw Error(sqlstate::kCannotCoerce, "cannot cast type {} to {}", operand->type.name(),
                type.name());
  }
  return result;
}

Signature ExpressionBinder::resolve(std::string_view name, Expressions& arguments,
                                    std::span<const ast::Expression> syntax) {
  Signature function = resolve_function(name, types_of(arguments));
  for (size_t index = 0; index < arguments.size(); ++index) {
    const auto to_parameter = [&] {
      return coerce(arguments[index], function.parameters[index], context_);
    };
    arguments[index] =
        syntax.empty() ? to_parameter() : at_offset(syntax[index].offset, to_parameter);
  }
  return function;
}

ExpressionPointer ExpressionBinder::call(std::string_view name, Expressions arguments,
                                         std::span<const ast::Expression> syntax) {
  const Signature function = resolve(name, arguments, syntax);
  return make_expression(Kind::kCall, function.result, std::move(arguments), function.function);
}

}  // namespace winnow
