#include "planner/binder/expression_binder.h"

#include <algorithm>
#include <utility>

#include "core/limits.h"
#include "core/numeric/number.h"
#include "functions/function_table.h"
#include "planner/binder/coercion.h"
#include "planner/binder/type_names.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;

constexpr size_t kMostHeldOperands = 32;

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

ExpressionPointer make_array(Type element_type, Expressions elements) {
  if (element_type.is_array) {
    throw not_supported("an array of more than one dimension");
  }
  return make_expression(Kind::kArray, element_type.array(), std::move(elements));
}

}  // namespace

ExpressionPointer ExpressionBinder::bind(const ast::Expression& syntax) {
  return at_offset(syntax.offset, [&] { return bind_whole(syntax); });
}

ExpressionPointer ExpressionBinder::bind_condition(const ast::Expression& syntax,
                                                   std::string_view construct) {
  return at_offset(syntax.offset, [&] {
    const ExpressionPointer bound = bind_whole(syntax);
    ExpressionPointer condition = try_coerce(bound, kBoolean, CastContext::kImplicit, context_);
    if (!condition) {
      throw Error(sqlstate::kDatatypeMismatch, "argument of {} must be type boolean, not type {}",
                  construct, bound->type.name());
    }
    return condition;
  });
}

ExpressionPointer ExpressionBinder::bind_count(const ast::Expression& syntax) {
  return at_offset(syntax.offset, [&] {
    const ExpressionPointer bound = bind_whole(syntax);
    ExpressionPointer count = try_coerce(bound, kBigInt, CastContext::kAssignment, context_);
    if (!count) {
      throw Error(sqlstate::kDatatypeMismatch, "argument of {} must be type bigint, not type {}",
                  clause_.name, bound->type.name());
    }
    for (const uint32_t variable : hoisted_.inputs_of(*count)) {
      if (scope_.names.defines(variable)) {
        throw Error(sqlstate::kInvalidColumnReference, "argument of {} must not contain variables",
                    clause_.name);
      }
    }
    if (count->reads_columns) {
      throw not_supported(fmt::format("a column of an outer query in {}", clause_.name));
    }
    return count;
  });
}

ExpressionPointer ExpressionBinder::bind_whole(const ast::Expression& syntax) {
  const size_t earlier = held_.size();
  ExpressionPointer bound = dispatch(syntax);
  for (; held_.size() > earlier; held_.pop_back()) {
    bound =
        make_expression(Kind::kLet, bound->type, {held_.back().first, held_.back().second, bound});
  }
  return bound;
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
    case Syntax::kSubquery:
    case Syntax::kExists:
    case Syntax::kArraySubquery:
      return bind_subquery(syntax);
    case Syntax::kField:
      return bind_field(syntax);
    case Syntax::kRow:
      throw not_supported("a row as a value").with_hint("Rows can be compared, but not stored.");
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
  if (is_function) {
    return call(name.text, {});
  }
  const Variable& column = scope_.resolve(syntax.name);
  named_.insert(column.id);
  for (const Scope* scope = &scope_; scope; scope = scope->outer) {
    if (scope->host) {
      scope->host->named_.insert(column.id);
    }
  }
  return make_column(column);
}

ExpressionPointer ExpressionBinder::bind_parameter(const ast::Expression& syntax) {
  const auto& values = context_.parameter_values;
  const auto number = static_cast<size_t>(try_parse_integer(syntax.text).value_or(0));
  if (number == 0 || number > (values ? values->size() : limits::kMaxParameters)) {
    throw Error(sqlstate::kUndefinedParameter, "there is no parameter ${}", syntax.text);
  }
  if (values) {
    return bind_value((*values)[number - 1], context_);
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
  if (std::ranges::count(syntax.arguments, Syntax::kRow, &ast::Expression::kind) > 0) {
    return bind_row_operator(syntax);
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
  const size_t depth = branches_.size();
  Expressions operands;
  for (const ast::Expression& operand : syntax.arguments) {
    operands.push_back(bind_condition(operand, kind == Kind::kAnd ? "AND" : "OR"));
    branches_.push_back({kind == Kind::kAnd ? "is false" : "is true", operands.back(), false});
  }
  branches_.resize(depth);
  return connect(kind, std::move(operands));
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
    operand = hold(settle_type(bind(parts.front()), context_));
    parts = parts.subspan(1);
  }

  const size_t depth = branches_.size();
  const bool allowed_sets = std::exchange(clause_.allows_sets, false);
  Expressions conditions;
  Expressions results;
  for (; parts.size() > 1; parts = parts.subspan(2)) {
    conditions.push_back(operand ? call("=", {repeat(operand), bind(parts[0])})
                                 : bind_condition(parts[0], "CASE/WHEN"));
    branches_.push_back({"is true", conditions.back(), true});
    results.push_back(bind(parts[1]));
    branches_.back().outcome = false;
  }
  results.push_back(bind(parts.front()));
  branches_.resize(depth);
  clause_.allows_sets = allowed_sets;

  // PostgreSQL asks the ELSE first, which decides between types that cast either way.
  std::ranges::rotate(results, results.end() - 1);
  const Type type = unify(results, "CASE", context_);
  std::ranges::rotate(results, results.begin() + 1);

  Expressions arms;
  for (size_t arm = 0; arm < conditions.size(); ++arm) {
    arms.insert(arms.end(), {conditions[arm], results[arm]});
  }
  arms.push_back(results.back());
  return make_expression(Kind::kCase, type, std::move(arms));
}

std::optional<std::string> ExpressionBinder::shared_as(std::string_view spelling) const {
  if (clause_.sharing == Clause::Sharing::kNone) {
    return std::nullopt;
  }
  return fmt::format("{} {}", static_cast<int>(clause_.sharing), spelling);
}

Expressions ExpressionBinder::hold(Expressions operands) {
  for (ExpressionPointer& operand : operands) {
    operand = hold(operand);
  }
  return operands;
}

ExpressionPointer ExpressionBinder::hold(const ExpressionPointer& operand) {
  if (!operand->is_volatile) {
    return operand;
  }
  // Each is a level of the expression.
  if (held_.size() == kMostHeldOperands) {
    throw Error(sqlstate::kStatementTooComplex,
                "an expression can compare at most {} volatile operands", kMostHeldOperands);
  }
  return held_
      .emplace_back(make_held(context_.make_variable(kUnknown, "").id, operand->type), operand)
      .first;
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
  if (function.function->reads_catalog) {
    context_.open_catalog();
  }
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
