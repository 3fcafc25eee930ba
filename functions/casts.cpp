#include "functions/casts.h"

#include <cmath>

#include "core/text_form.h"
#include "core/types/inet.h"
#include "core/types/number.h"
#include "core/types/timestamp.h"
#include "functions/scalar/jsonb_casts.h"
#include "functions/scalar/vectorize.h"

namespace winnow {
namespace {

Vector relabel(const Call& call) {
  return call.arguments[0].relabel(call.result_type);
}

int64_t narrow_integer(const Call& call, int64_t value) {
  if (!fits(value, call.result_type)) {
    throw_out_of_range(call.result_type);
  }
  return value;
}

int64_t decimal_to_integer(const Call& call, const Decimal& value) {
  const std::optional<int64_t> rounded = value.to_int64();
  if (!rounded) {
    throw_out_of_range(call.result_type);
  }
  return narrow_integer(call, *rounded);
}

int64_t double_to_integer(const Call& call, double value) {
  const double rounded = std::rint(value);
  if (std::isnan(rounded) || rounded < -0x1p63 || rounded >= 0x1p63) {
    throw_out_of_range(call.result_type);
  }
  return narrow_integer(call, static_cast<int64_t>(rounded));
}

Decimal integer_to_decimal(int64_t value) {
  return {value, 0};
}

double decimal_to_double(const Decimal& value) {
  return value.to_double();
}

template <typename From, typename To>
To convert(From value) {
  return static_cast<To>(value);
}

int64_t to_instant(const Call& call, int64_t local) {
  return local_to_utc(local, call.context.time_zone);
}

int64_t to_local_time(const Call& call, int64_t instant) {
  return utc_to_local(instant, call.context.time_zone);
}

// The casts of these two to text differ from their usual output.

std::string_view boolean_to_text(bool value) {
  return value ? "true" : "false";
}

std::string inet_to_text(std::string_view bytes) {
  const Inet inet = Inet::decode(bytes);
  std::string text;
  inet.format_address(text);
  format_integer(inet.prefix_bits, text += '/');
  return text;
}

/// For casts that are too rare or too slow in themselves to gain from a typed loop.
template <Value (*Convert)(const Call&, const Value&)>
Vector by_value(const Call& call) {
  Vector result = Vector::flat(call.result_type, call.size);
  for (const uint32_t row : call.rows) {
    const Value value = call.arguments[0].value_at(row);
    result.set_value(row, value.is_null() ? value : Convert(call, value));
  }
  return result;
}

Value to_text(const Call& call, const Value& value) {
  return Value::text(format_value(value, call.context.time_zone));
}

Value from_text(const Call& call, const Value& text) {
  return parse_value(text.as<std::string_view>(), call.result_type, call.context.time_zone);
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

struct Cast {
  const Function* function = nullptr;
  CastContext context = CastContext::kExplicit;
};

template <Kernel CastKernel>
Cast cast_by(CastContext context) {
  static const Function function{kCastName, {}, kUnknown, CastKernel};
  return {&function, context};
}

Cast find_number_cast(Type from, Type to) {
  // The types of numbers are in order of width.
  const auto context = from.id < to.id ? CastContext::kImplicit : CastContext::kAssignment;
  if (to == kDouble) {
    return from == kNumeric ? cast_by<vectorize<decimal_to_double>>(context)
                            : cast_by<vectorize<convert<int64_t, double>>>(context);
  }
  if (to == kNumeric) {
    return from == kDouble ? cast_by<vectorize<Decimal::from_double>>(context)
                           : cast_by<vectorize<integer_to_decimal>>(context);
  }
  if (from.is_integer()) {
    return from.id < to.id ? cast_by<relabel>(context)
                           : cast_by<vectorize<narrow_integer>>(context);
  }
  return from == kNumeric ? cast_by<vectorize<decimal_to_integer>>(context)
                          : cast_by<vectorize<double_to_integer>>(context);
}

Cast find_cast_to_text(Type from) {
  if (from == kBoolean) {
    return cast_by<vectorize<boolean_to_text>>(CastContext::kAssignment);
  }
  return from == kInet ? cast_by<vectorize<inet_to_text>>(CastContext::kAssignment)
                       : cast_by<by_value<to_text>>(CastContext::kAssignment);
}

Cast find_cast(Type from, Type to) {
  if (from.is_array && to.is_array) {
    const Cast element = find_cast(from.element(), to.element());
    return element.function ? cast_by<by_value<cast_elements>>(element.context) : Cast();
  }
  if (from.is_number() && to.is_number()) {
    return find_number_cast(from, to);
  }
  if (from.is_time() && to.is_time()) {
    return to == kTimestampTz ? cast_by<vectorize<to_instant>>(CastContext::kImplicit)
                              : cast_by<vectorize<to_local_time>>(CastContext::kAssignment);
  }
  if (to == kText) {
    return find_cast_to_text(from);
  }
  if (from == kText) {
    return cast_by<by_value<from_text>>(CastContext::kExplicit);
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

}  // namespace

bool can_cast(Type from, Type to, CastContext context) {
  const Cast cast = find_cast(from, to);
  return cast.function != nullptr && cast.context <= context;
}

const Function& cast_function(Type from, Type to) {
  const Cast cast = find_cast(from, to);
  WINNOW_CHECK(cast.function != nullptr);
  return *cast.function;
}

std::optional<Type> common_type(std::span<const Type> types) {
  Type common = kUnknown;
  for (const Type type : types) {
    if (type == kUnknown || type == common) {
      continue;
    }
    if (common == kUnknown || can_cast(common, type, CastContext::kImplicit)) {
      common = type;
    } else if (!can_cast(type, common, CastContext::kImplicit)) {
      return std::nullopt;
    }
  }
  return common == kUnknown ? kText : common;
}

}  // namespace winnow
