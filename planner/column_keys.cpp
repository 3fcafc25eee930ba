#include "planner/column_keys.h"

#include <algorithm>
#include <cmath>

#include "core/keys/tokens.h"
#include "core/time/timestamp.h"
#include "functions/casts.h"

namespace winnow {
namespace {

/// Whether the cast keeps order, and to_column_type can undo it.
bool is_transparent_cast(Type from, Type to, const TimeZone& zone) {
  if (to.is_time() && (from.is_time() || from == kDate)) {
    return (from == kDate && to == kTimestamp) || zone.name() == "UTC";
  }
  return !from.is_array && from != kNumeric && to.is_storable() &&
         can_cast(from, to, CastContext::kImplicit);
}

bool calls_any(const Expression& expression, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return expression.calls(name); });
}

/// The path after a step of ->, #> and their like; nothing unless the step is a constant.
std::optional<JsonPath> follow(JsonPath path, const Expression& step) {
  if (step.type.is_integer()) {
    return path;
  }
  if (step.kind != Expression::Kind::kConstant || step.value.is_null()) {
    return std::nullopt;
  }
  for (const Value& name : step.type.is_array ? step.value.elements() : std::vector{step.value}) {
    path = path.member(name.is_null() ? "" : name.as<std::string_view>());
  }
  return path;
}

/// Only -> and ->> tell a name such as '777' from an index.
bool is_skipped_name(const Expression& part, const Expression& step) {
  return calls_any(part, {"->", "->>"}) && step.kind == Expression::Kind::kConstant &&
         step.type.is_string() && !step.value.is_null() &&
         JsonPath::skips(step.value.as<std::string_view>());
}

/// Goes down through what adds no token to its operand, unless by another case.
std::optional<SearchTarget> trace_part(const plan::Scan& scan, const Expression& part,
                                       const TimeZone& zone) {
  if (const ColumnSchema* column = find_key_column(scan, part, zone)) {
    return SearchTarget{.column = *column,
                        .path = column->type == kJsonb ? std::optional(JsonPath()) : std::nullopt};
  }
  if (part.kind != Expression::Kind::kCall || part.arguments.empty()) {
    return std::nullopt;
  }
  const Expression& whole = *part.arguments.front();
  const bool is_cast = part.calls(kCastName) && part.type.is_string();
  if (whole.type.is_string() && (is_cast || calls_any(part, {"lower", "upper"}))) {
    return trace_part(scan, whole, zone);
  }
  std::optional<SearchTarget> target = whole.type == kJsonb && (takes_jsonb_steps(part) || is_cast)
                                           ? trace_part(scan, whole, zone)
                                           : std::nullopt;
  if (target && is_cast) {
    target->path.reset();  // A string has its quotes then.
  }
  if (const Expression& step = *part.arguments.back(); target && is_skipped_name(part, step)) {
    Tokenizer().append_keys(step.value.as<std::string_view>(), target->name_keys);
  }
  for (size_t step = 1; target && target->path && step < part.arguments.size(); ++step) {
    target->path = follow(*target->path, *part.arguments[step]);
  }
  return target;
}

/// The text that an integer or a uuid is read from, if it is; or else the expression itself.
const Expression& find_spelling(const Expression& id) {
  const Expression* spelling = &id;
  while (spelling->calls(kCastName) && (spelling->type.is_integer() || spelling->type == kUuid)) {
    const Expression& operand = *spelling->arguments.front();
    if (!operand.type.is_string() && !operand.type.is_integer()) {
      break;
    }
    spelling = &operand;
  }
  return *spelling;
}

}  // namespace

bool takes_jsonb_steps(const Expression& call) {
  return calls_any(call, {"->", "->>", "#>", "#>>", "[]", "jsonb_extract_path",
                          "jsonb_extract_path_text"}) &&
         call.arguments.front()->type == kJsonb;
}

std::optional<SearchTarget> find_search_target(const plan::Scan& scan, const Expression& subject,
                                               SearchKind kind, const TimeZone& zone) {
  const Expression& spelling = find_spelling(subject);
  std::optional<SearchTarget> target = trace_part(scan, spelling, zone);
  if (!target || (!is_of_networks(kind) && !has_tokens(target->column.type)) ||
      (&spelling != &subject && !target->path)) {
    return std::nullopt;
  }
  target->kind = kind;
  return target;
}

const ColumnSchema* find_key_column(const plan::Scan& scan, const Expression& expression,
                                    const TimeZone& zone) {
  const Expression* inner = &expression;
  if (expression.calls(kCastName)) {
    inner = expression.arguments.front().get();
    if (!is_transparent_cast(inner->type, expression.type, zone)) {
      return nullptr;
    }
  }
  const auto found = std::ranges::find_if(scan.columns, [&](const plan::Scan::Column& column) {
    return inner->kind == Expression::Kind::kColumn && column.variable.id == inner->number;
  });
  return found == scan.columns.end() ? nullptr : &found->schema;
}

std::optional<Value> to_column_type(const Value& constant, Type type) {
  const Type from = constant.type();
  if (type == kDate && from.is_time()) {
    return Value::of(type, timestamp_to_date(constant.as<int64_t>()));
  }
  if (from.physical() == type.physical()) {
    return with_physical(type, [&]<typename T>() { return Value::of(type, constant.as<T>()); });
  }
  std::optional<int64_t> nearest;
  if (from == kNumeric) {
    nearest = constant.as<Decimal>().to_int64();
  } else if (std::abs(constant.as<double>()) < (from == kReal ? 0x1p24 : 0x1p53)) {
    // Beyond that, several integers become the same float.
    nearest = std::llrint(constant.as<double>());
  }
  return nearest ? std::optional(Value::of(type, *nearest)) : std::nullopt;
}

}  // namespace winnow
