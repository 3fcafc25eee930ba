#include "functions/casts.h"

#include <algorithm>
#include <array>

#include "core/text_form.h"
#include "core/time/timestamp.h"
#include "core/types/inet.h"
#include "core/types/modifier.h"
#include "functions/catalog/catalog_casts.h"
#include "functions/catalog/object_names.h"
#include "functions/number_casts.h"
#include "functions/scalar/jsonb_casts.h"
#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

Vector relabel(const Call& call) {
  return call.arguments[0].relabel(call.result_type);
}

template <typename From, typename To>
To convert(From value) {
  return static_cast<To>(value);
}

/// Between any two of date, timestamp and timestamptz.
Vector convert_time(const Call& call) {
  const Type from = call.arguments[0].type();
  const Type to = call.result_type;
  ZoneConverter zone(call.context.time_zone);
  return map_rows<int64_t>(call, [&](int64_t time) {
    if (from != kTimestamp) {
      time = from == kDate ? date_to_timestamp(time) : zone.to_local(time);
    }
    if (to != kTimestamp) {
      time = to == kDate ? timestamp_to_date(time) : zone.to_utc(time);
    }
    return time;
  });
}

std::string inet_to_cidr(std::string_view bytes) {
  return Inet::decode(bytes).network().encode();
}

// The casts of these two to text differ from their usual output.

std::string_view boolean_to_text(bool value) {
  return value ? "true" : "false";
}

std::string inet_to_text(std::string_view bytes) {
  std::string text;
  Inet::decode(bytes).format_with_prefix(text);
  return text;
}

/// For casts that are too rare or too slow in themselves to gain from a typed loop.
template <Value (*Convert)(const Call&, const Value&)>
Vector by_value(const Call& call) {
  Vector result = Vector::flat(call.result_type, call.size);
  for (const uint32_t row : call.rows) {
    const Value value = call.arguments[0].value_at(row);
    write_value(result, row, value.is_null() ? value : Convert(call, value));
  }
  return result;
}

Vector to_text(const Call& call) {
  const Vector& values = call.arguments[0];
  Vector result = Vector::flat(call.result_type, call.size);
  std::string text;
  for (const uint32_t row : call.rows) {
    if (values.is_null(row)) {
      result.set_null(row);
    } else {
      text.clear();
      format_row(values, row, call.context.time_zone, text);
      write_bytes(result, row, text);
    }
  }
  return result;
}

Value from_text(const Call& call, const Value& text) {
  return resolve_references(parse_value(text.as<std::string_view>(), call.result_type,
                                        call.context.time_zone, call.context.transaction_start),
                            call.context);
}

Value fit_value(const Call& call, const Value& value) {
  const auto number = [&](size_t position) {
    return static_cast<int32_t>(call.arguments[position].reader<int64_t>()[0]);
  };
  return apply_modifier(value, {number(1), number(2)},
                        call.arguments[3].reader<bool>()[0] ? Overlong::kCut : Overlong::kRefuse);
}

Value cast_elements(const Call& call, const Value& array) {
  const Vector elements = elements_of(array);
  const Type type = call.result_type.element();
  const Selection rows = select_all(elements.size());
  const Vector cast = cast_function(elements.type(), type)
                          .kernel({{&elements, 1}, rows, rows.size(), type, call.context});
  std::vector<Value> values;
  values.reserve(rows.size());
  for (const uint32_t row : rows) {
    values.push_back(cast.value_at(row));
  }
  return Value::array(type, values);
}

/// The array counts from 1, as all do here.
Value oid_vector_to_array(const Call& call, const Value& vector) {
  const Value array = Value::of(kOid.array(), vector.as<Composite>());
  return call.result_type == array.type() ? array : cast_elements(call, array);
}

struct Cast {
  const Function* function = nullptr;
  CastContext context = CastContext::kExplicit;
};

template <Kernel CastKernel>
Cast cast_by(CastContext context) {
  static const Function function{kCastName, {}, kUnknown, CastKernel};
  return {&function, context};
}

/// A cast is implicit towards the later of two types in one of these lists.
constexpr auto kNumbers = std::to_array({kSmallInt, kInteger, kBigInt, kNumeric, kReal, kDouble});
constexpr auto kTimes = std::to_array({kDate, kTimestamp, kTimestampTz});

std::optional<CastContext> context_within(std::span<const Type> family, Type from, Type to) {
  const auto source = std::ranges::find(family, from);
  const auto target = std::ranges::find(family, to);
  if (source == family.end() || target == family.end()) {
    return std::nullopt;
  }
  return source < target ? CastContext::kImplicit : CastContext::kAssignment;
}

bool is_text_or_name(Type type) {
  return type.is_string() || type == kPgName;
}

Cast find_cast_to_text(Type from, Type to) {
  if (is_text_or_name(from) || from == kPgChar) {
    const bool is_implicit = from.is_string() || to == kText;
    return cast_by<relabel>(is_implicit ? CastContext::kImplicit : CastContext::kAssignment);
  }
  if (to == kPgName) {
    return cast_by<to_text>(CastContext::kAssignment);
  }
  if (from == kBoolean) {
    return cast_by<vectorize<boolean_to_text>>(CastContext::kAssignment);
  }
  return from == kInet ? cast_by<vectorize<inet_to_text>>(CastContext::kAssignment)
                       : cast_by<to_text>(CastContext::kAssignment);
}

Cast find_cast_from_text(Type from, Type to) {
  if (from.is_string() && (to == kRegClass || to == kPgChar)) {
    return cast_by<by_value<from_text>>(to == kPgChar ? CastContext::kAssignment
                                                      : CastContext::kImplicit);
  }
  return cast_by<by_value<from_text>>(CastContext::kExplicit);
}

/// Where one of the two is a type of the catalog's, and neither is text.
Cast find_catalog_cast(Type from, Type to) {
  const auto is_oid = [](Type type) { return type == kOid || type.is_reference(); };
  const auto are_both = [&](Type one, Type other) {
    return (from == one && to == other) || (from == other && to == one);
  };
  if (is_oid(to) && (from.is_integer() || from == kOid || (is_oid(from) && to == kOid) ||
                     are_both(kRegProc, kRegProcedure) || are_both(kRegOper, kRegOperator))) {
    return cast_by<convert_oid>(CastContext::kImplicit);
  }
  if (is_oid(from) && (to == kInteger || to == kBigInt)) {
    return cast_by<convert_oid>(CastContext::kAssignment);
  }
  if (are_both(kPgChar, kInteger)) {
    return cast_by<convert_char>(CastContext::kExplicit);
  }
  if (from == kOidVector && to.is_array &&
      (to.element() == kInteger || to.element() == kBigInt || is_oid(to.element()))) {
    return cast_by<by_value<oid_vector_to_array>>(CastContext::kExplicit);
  }
  return from == kPgJson && to == kJsonb ? cast_by<by_value<from_text>>(CastContext::kAssignment)
                                         : Cast();
}

Cast find_cast(Type from, Type to) {
  if (from.is_array && to.is_array) {
    const Cast element = find_cast(from.element(), to.element());
    return element.function ? cast_by<by_value<cast_elements>>(element.context) : Cast();
  }
  if (const auto context = context_within(kNumbers, from, to)) {
    return cast_by<convert_number>(*context);
  }
  if (const auto context = context_within(kTimes, from, to)) {
    return cast_by<convert_time>(*context);
  }
  if (from == kCidr && to == kInet) {
    return cast_by<relabel>(CastContext::kImplicit);
  }
  if (from == kInet && to == kCidr) {
    return cast_by<vectorize<inet_to_cidr>>(CastContext::kAssignment);
  }
  if (is_text_or_name(to)) {
    return find_cast_to_text(from, to);
  }
  if (is_text_or_name(from)) {
    return find_cast_from_text(from, to);
  }
  if (!from.is_storable() || !to.is_storable()) {
    return find_catalog_cast(from, to);
  }
  if (from == kJsonb && (to.is_number() || to == kBoolean)) {
    return cast_by<cast_jsonb_scalar>(CastContext::kExplicit);
  }
  if (from == kBoolean && to == kInteger) {
    return cast_by<vectorize<convert<bool, int64_t>>>(CastContext::kExplicit);
  }
  if (from == kInteger && to == kBoolean) {
    return cast_by<vectorize<convert<int64_t, bool>>>(CastContext::kExplicit);
  }
  return {};
}

Vector cast_argument(const Call& call) {
  const Type from = call.arguments[0].type();
  return from == call.result_type ? call.arguments[0]
                                  : cast_function(from, call.result_type).kernel(call);
}

}  // namespace

/// A type's name may be called to cast to it, as in date(ts).
void add_casts(FunctionList& table) {
  for (const Type to : {kBoolean, kSmallInt, kInteger, kBigInt, kReal, kDouble, kText, kUuid, kInet,
                        kCidr, kDate, kTimestampTz}) {
    table.define(to.short_name(), "");
    for (const Type from : kScalarTypes) {
      if (from == to || can_cast(from, to, CastContext::kExplicit)) {
        table.scalar({from}, to, cast_argument);
      }
    }
  }
}

bool can_cast(Type from, Type to, CastContext context) {
  const Cast cast = find_cast(from, to);
  return cast.function != nullptr && cast.context <= context;
}

const Function& cast_function(Type from, Type to) {
  const Cast cast = find_cast(from, to);
  WINNOW_CHECK(cast.function != nullptr);
  return *cast.function;
}

const Function& modifier_function() {
  static const Function function{"fit", {}, kUnknown, by_value<fit_value>};
  return function;
}

std::optional<Type> common_type(std::span<const Type> types) {
  // A "char" does not meet text, nor text a regclass, though each is cast to the other unasked.
  const auto yields_to = [](Type type, Type other) {
    return can_cast(type, other, CastContext::kImplicit) &&
           is_text_or_name(type.element()) == is_text_or_name(other.element());
  };
  Type common = kUnknown;
  for (const Type type : types) {
    if (type == kUnknown || type == common || yields_to(type, common)) {
      continue;
    }
    if (common != kUnknown && !yields_to(common, type)) {
      return std::nullopt;
    }
    common = type;
  }
  return common == kUnknown ? kText : common;
}

}  // namespace winnow
