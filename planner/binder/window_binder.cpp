// Calls with OVER, and their frames.

#include <algorithm>
#include <cmath>

#include "functions/expression/evaluator.h"
#include "planner/binder/coercion.h"
#include "planner/binder/expression_binder.h"

namespace winnow {
namespace {

using Bound = plan::Frame::Bound;
using Unit = plan::Frame::Unit;

/// The window with all that it takes from the named ones.
ast::Window complete(const ast::Window& window, std::span<const ast::NamedWindow> named) {
  if (!window.base) {
    return window;
  }
  const std::string& name = window.base->text;
  const auto found = std::ranges::find_if(
      named, [&](const ast::NamedWindow& each) { return each.name.text == name; });
  if (found == named.end()) {
    throw Error(sqlstate::kUndefinedObject, "window {} does not exist", quote_for_message(name))
        .at(window.base->offset);
  }
  ast::Window whole = complete(found->window, {named.begin(), found});
  if (window.is_bare_name) {
    return whole;
  }

  const auto forbid = [&](bool is_so, std::string_view what) {
    if (is_so) {
      throw Error(sqlstate::kWindowingError, "cannot override {} clause of window {}", what,
                  quote_for_message(name))
          .at(window.base->offset);
    }
  };
  forbid(!window.partition_by.empty(), "PARTITION BY");
  forbid(!window.order_by.empty() && !whole.order_by.empty(), "ORDER BY");
  forbid(whole.frame.has_value(), "the frame");
  whole.order_by.insert(whole.order_by.end(), window.order_by.begin(), window.order_by.end());
  whole.frame = window.frame;
  return whole;
}

/// The type of a distance in RANGE, and one in which the key can move that far without overflow.
struct RangeTypes {
  Type distance;
  Type key;
};

RangeTypes range_types_of(Type key) {
  if (key.is_integer()) {
    return {kBigInt, kNumeric};
  }
  if (key.is_number()) {
    return key == kNumeric ? RangeTypes{kNumeric, kNumeric} : RangeTypes{kDouble, kDouble};
  }
  if (key.is_time() || key == kDate || key == kInterval) {
    return {kInterval, key == kDate ? kTimestamp : key};
  }
  throw not_supported("RANGE with a distance on a key of type " + key.name());
}

/// What tells apart windows whose expressions are the same.
std::string spell_shape(const plan::Window& window) {
  const plan::Window::Call& call = window.calls.front();
  const auto& [unit, start, end] = call.frame;
  std::string shape =
      fmt::format("{} {} {} {} {} {} {} {}", call.function->name, call.arguments.size(),
                  window.partition_by.size(), static_cast<int>(unit), static_cast<int>(start.kind),
                  start.distance, static_cast<int>(end.kind), end.distance);
  for (const plan::SortKey& key : window.order_by) {
    shape += fmt::format(" {} {}", key.descending, key.nulls_first);
  }
  return shape;
}

void require_window_function(const Function& function, const ast::Expression& syntax) {
  const ast::CallClauses& clauses = *syntax.clauses;
  if (!function.is_window() && !function.is_aggregate()) {
    throw Error(sqlstate::kWrongObjectType,
                "OVER specified, but {} is not a window function nor an aggregate function",
                function.name);
  }
  if (function.is_ordered_set ||
      (function.is_aggregate() && syntax.arguments.empty() && !clauses.star)) {
    throw Error(sqlstate::kWrongObjectType, "the aggregate {} cannot be called in this way",
                function.name);
  }
  if (clauses.filter && !function.is_aggregate()) {
    throw not_supported("FILTER on a window function that is not an aggregate");
  }
}

}  // namespace

ExpressionPointer ExpressionBinder::bind_window_call(const ast::Expression& syntax) {
  const ast::CallClauses& clauses = *syntax.clauses;
  if (!clause_.allows_windows) {
    throw Error(sqlstate::kWindowingError, "window functions are not allowed in {}", clause_.name);
  }
  if (clauses.distinct || !clauses.order_by.empty()) {
    throw not_supported("DISTINCT, ORDER BY or WITHIN GROUP in a call with OVER");
  }
  const ast::Window written = complete(*clauses.over, clause_.windows);
  ExpressionBinder inner(
      context_, scope_, hoisted_,
      {.name = "a window function's call", .allows_aggregates = true, .sharing = clause_.sharing});

  const std::string& name = syntax.name.back().text;
  plan::Window window;
  plan::Window::Call& call = window.calls.emplace_back();
  call.arguments = inner.bind_all(syntax.arguments);
  const Signature signature = resolve(name, call.arguments, syntax.arguments);
  require_window_function(*signature.function, syntax);
  call.function = signature.function;
  call.variable = context_.make_variable(signature.result, name);
  call.filter = clauses.filter ? inner.bind_condition(*clauses.filter, "FILTER") : nullptr;

  for (const ast::Expression& key : written.partition_by) {
    for (const ExpressionPointer& field : inner.bind_fields(key)) {
      window.partition_by.push_back(settle_type(field, context_));
    }
  }
  window.order_by = inner.bind_sort_keys(written.order_by);
  if (const std::optional<ast::Frame>& frame = written.frame) {
    if (frame->unit == Unit::kGroups && window.order_by.empty()) {
      throw Error(sqlstate::kWindowingError, "GROUPS mode requires an ORDER BY clause");
    }
    ExpressionBinder bounds(context_, scope_, hoisted_, {"a frame"});
    call.frame = {frame->unit, bounds.bind_frame_bound(frame->start, frame->unit, window.order_by),
                  bounds.bind_frame_bound(frame->end, frame->unit, window.order_by)};
  }
  const auto spelling = shared_as(spell_shape(window));
  return make_column(hoisted_.add_step(PlanNode(window), {call.variable}, spelling).front());
}

Bound ExpressionBinder::bind_frame_bound(const ast::FrameBound& syntax, Unit unit,
                                         std::span<const plan::SortKey> order_by) {
  Bound bound{syntax.kind};
  if (!syntax.distance) {
    return bound;
  }
  if (unit != Unit::kRange) {
    const Value distance = bind_distance(*syntax.distance, kBigInt);
    bound.distance = distance.is_null() ? 0 : distance.as<int64_t>();
    return bound;
  }

  if (order_by.size() != 1) {
    throw Error(sqlstate::kWindowingError,
                "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
  }
  const plan::SortKey& key = order_by.front();
  const RangeTypes types = range_types_of(key.expression->type);
  const bool is_lower = (syntax.kind == Bound::Kind::kPreceding) != key.descending;
  bound.key = cast(repeat(key.expression), types.key);
  bound.limit = call(is_lower ? "-" : "+",
                     {bound.key, make_constant(bind_distance(*syntax.distance, types.distance))});
  return bound;
}

// NULL while the statement is only described.
Value ExpressionBinder::bind_distance(const ast::Expression& syntax, Type type) {
  return at_offset(syntax.offset, [&] {
    const ExpressionPointer written = bind(syntax);
    const ExpressionPointer distance = try_coerce(written, type, CastContext::kImplicit, context_);
    if (written->reads_columns) {
      throw Error(sqlstate::kInvalidColumnReference, "a frame must not contain variables");
    }
    if (!distance || distance->has_subquery) {
      throw not_supported(distance ? "a subquery in a frame"
                                   : "in this frame, a distance of type " + written->type.name());
    }
    if (!context_.parameter_values) {
      return Value(type);
    }

    Value value = evaluate_constant(*distance, context_.functions);
    if (value.is_null()) {
      throw Error(sqlstate::kNullValueNotAllowed, "frame offset must not be null");
    }
    const ExpressionPointer zero = make_constant(Value::of<std::string_view>(kUnknown, "0"));
    if (evaluate_constant(*call("<", {distance, zero}), context_.functions).as<bool>() ||
        (type == kDouble && std::isnan(value.as<double>()))) {
      throw Error(sqlstate::kInvalidPrecedingOrFollowingSize, "frame offset must not be negative");
    }
    if (type == kDouble && std::isinf(value.as<double>())) {
      throw not_supported("an infinite distance in a frame").with_hint("Use UNBOUNDED.");
    }
    return value;
  });
}

}  // namespace winnow
