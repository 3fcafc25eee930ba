// BETWEEN, IN, ANY and ALL, and the comparison of rows.

#include <algorithm>
#include <array>

#include "planner/binder/coercion.h"
#include "planner/binder/expression_binder.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;

bool is_ordering(std::string_view name) {
  return name == "<" || name == "<=" || name == ">" || name == ">=";
}

}  // namespace

Expressions ExpressionBinder::bind_fields(const ast::Expression& syntax) {
  return syntax.kind == Syntax::kRow ? bind_all(syntax.arguments) : Expressions{bind(syntax)};
}

ExpressionPointer ExpressionBinder::bind_row_operator(const ast::Expression& syntax) {
  const std::string& name = syntax.text;
  const auto bind_side = [&](const ast::Expression& side) {
    return side.kind == Syntax::kSubquery
               ? add_join({plan::Join::Kind::kSingle}, bind_inner_query(side), side)
               : bind_fields(side);
  };
  Expressions fields = bind_side(syntax.arguments.front());
  if (syntax.arguments.size() == 2) {
    const Expressions left = hold(fields);
    return compare_rows(name, left, hold(bind_side(syntax.arguments.back())));
  }
  if (name != "is null" && name != "is not null") {
    throw not_supported("a row as a value");
  }
  for (ExpressionPointer& field : fields) {
    field = call("is null", {field});
    field = name == "is null" ? field : call("not", {field});
  }
  return connect(Kind::kAnd, std::move(fields));
}

ExpressionPointer ExpressionBinder::compare_rows(std::string_view name, const Expressions& left,
                                                 const Expressions& right) {
  if (left.size() != right.size()) {
    throw Error(sqlstate::kSyntaxError, "unequal number of entries in row expressions");
  }
  const auto compare = [&](std::string_view op, size_t field) {
    return call(op, {repeat(left[field]), repeat(right[field])});
  };
  if (left.size() == 1) {
    return compare(name, 0);
  }

  Expressions parts;
  if (name == "=" || name == "<>" || name == "is not distinct from") {
    for (size_t field = 0; field < left.size(); ++field) {
      parts.push_back(compare(name, field));
    }
    return connect(name == "<>" ? Kind::kOr : Kind::kAnd, std::move(parts));
  }
  if (!is_ordering(name) || left.empty()) {
    throw not_supported(fmt::format("the operator {} between rows", name));
  }

  // The first pair that is not known to be equal decides.
  for (size_t field = 0; field + 1 < left.size(); ++field) {
    parts.push_back(call("not", {call("is true", {compare("=", field)})}));
    parts.push_back(compare(name, field));
  }
  parts.push_back(compare(name, left.size() - 1));
  // The bound on the first field changes no answer, but a scan can prune by it.
  return connect(Kind::kAnd, {compare(name.starts_with('<') ? "<=" : ">=", 0),
                              make_expression(Kind::kCase, kBoolean, std::move(parts))});
}

ExpressionPointer ExpressionBinder::bind_between(const ast::Expression& syntax) {
  const Expressions operand = hold(bind_fields(syntax.arguments[0]));
  const Expressions first = hold(bind_fields(syntax.arguments[1]));
  const Expressions second = hold(bind_fields(syntax.arguments[2]));
  const auto between = [&](const Expressions& low, const Expressions& high) {
    return connect(Kind::kAnd,
                   {compare_rows(">=", operand, low), compare_rows("<=", operand, high)});
  };
  return syntax.text == "symmetric"
             ? connect(Kind::kOr, {between(first, second), between(second, first)})
             : between(first, second);
}

// As in PostgreSQL, the items that read no column become one array if they have a common type with
// the operand, and each of the others is compared on its own.
ExpressionPointer ExpressionBinder::bind_in(const ast::Expression& syntax) {
  if (syntax.arguments.front().kind == Syntax::kRow) {
    const Expressions fields = hold(bind_fields(syntax.arguments.front()));
    Expressions alternatives;
    for (const ast::Expression& item : std::span(syntax.arguments).subspan(1)) {
      context_.functions.check_interruption();
      alternatives.push_back(compare_rows("=", fields, bind_fields(item)));
    }
    return connect(Kind::kOr, std::move(alternatives));
  }

  const Expressions parts = bind_all(syntax.arguments);
  const ExpressionPointer operand = hold(parts.front());
  std::vector<Type> types = {operand->type};
  for (const ExpressionPointer& item : std::span(parts).subspan(1)) {
    if (!item->reads_columns) {
      types.push_back(item->type);
    }
  }
  std::optional<Type> common = types.size() > 2 ? common_type(types) : std::nullopt;
  if (common && common->is_array) {
    common.reset();
  }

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
    const ExpressionPointer tested =
        operand->type == kUnknown ? coerce(operand, *common, context_) : operand;
    const Signature equal = resolve_function("=", std::array{tested->type, *common});
    const Type element_type = equal.parameters[1];
    for (ExpressionPointer& element : elements) {
      element = coerce(element, element_type, context_);
    }
    alternatives.push_back(
        make_expression(Kind::kAny, kBoolean,
                        {coerce(tested, equal.parameters[0], context_),
                         make_expression(Kind::kArray, element_type.array(), std::move(elements))},
                        equal.function));
  }
  return connect(Kind::kOr, std::move(alternatives));
}

ExpressionPointer ExpressionBinder::bind_quantified(const ast::Expression& syntax) {
  if (syntax.arguments.back().kind == Syntax::kSubquery) {
    return bind_quantified_subquery(syntax);
  }
  Expressions parts = bind_all(syntax.arguments);
  if (parts[1]->type == kOidVector) {
    parts[1] = cast(parts[1], kOid.array());
  }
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
  if (function.parameters[1].is_array) {
    throw Error(sqlstate::kUndefinedObject, "could not find array type for data type {}",
                function.parameters[1].name());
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

}  // namespace winnow
