#include "server/postgres/binary_form.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include "core/numeric/number.h"
#include "core/text.h"
#include "core/text_form.h"
#include "core/time/interval.h"
#include "core/time/timestamp.h"
#include "core/types/inet.h"
#include "core/types/object_id.h"
#include "core/types/uuid.h"
#include "server/postgres/message.h"

namespace winnow::postgres {
namespace {

constexpr int32_t kInfinitePastDate = std::numeric_limits<int32_t>::min();
constexpr int32_t kInfiniteFutureDate = std::numeric_limits<int32_t>::max();

/// A jsonb is this byte and then its text.
constexpr char kJsonbVersion = 1;

constexpr uint8_t kFamilyV4 = 2;
constexpr uint8_t kFamilyV6 = 3;

// A numeric is a count of groups, the weight of the first, a sign, the digits to show after the
// point, and the groups. Each is four decimal digits, and weight 0 is the one before the point.
constexpr int kGroupDigits = 4;
constexpr uint16_t kGroupBase = 10'000;
constexpr uint16_t kPositive = 0x0000;
constexpr uint16_t kNegative = 0x4000;
constexpr uint16_t kNotFinite = 0xC000;

Error malformed(Type type) {
  return Error(sqlstate::kInvalidBinaryRepresentation, "invalid binary value of type {}",
               type.name());
}

int64_t read_integer(MessageReader& reader, Type type) {
  if (type == kSmallInt) {
    return reader.integer<int16_t>();
  }
  return type == kInteger ? reader.integer<int32_t>() : reader.integer<int64_t>();
}

int64_t read_time(MessageReader& reader) {
  auto micros = reader.integer<int64_t>();
  if (is_finite_time(micros) &&
      (__builtin_add_overflow(micros, kMicrosTo2000, &micros) || !is_finite_time(micros))) {
    throw_time_out_of_range();
  }
  return require_time_in_range(micros);
}

int64_t read_date(MessageReader& reader) {
  const auto days = reader.integer<int32_t>();
  if (days == kInfinitePastDate || days == kInfiniteFutureDate) {
    return days < 0 ? kInfinitePast : kInfiniteFuture;
  }
  return require_date_in_range(days + kDaysTo2000);
}

Interval read_interval(MessageReader& reader) {
  Interval interval;
  interval.micros = reader.integer<int64_t>();
  interval.days = reader.integer<int32_t>();
  interval.months = reader.integer<int32_t>();
  return interval;
}

Decimal read_numeric(MessageReader& reader) {
  std::vector<uint16_t> groups(reader.integer<uint16_t>());
  const int first_weight = reader.integer<int16_t>();
  const auto sign = reader.integer<uint16_t>();
  const int scale = reader.integer<int16_t>();
  std::ranges::generate(groups, [&] { return reader.integer<uint16_t>(); });
  if ((sign & kNotFinite) == kNotFinite) {
    throw not_supported("a numeric that is NaN or infinite");
  }
  if ((sign != kPositive && sign != kNegative) || scale < 0 ||
      std::ranges::any_of(groups, [](uint16_t group) { return group >= kGroupBase; })) {
    throw malformed(kNumeric);
  }

  const auto digits_at = [&](int weight) {
    const int index = first_weight - weight;
    return fmt::format("{:04}", index >= 0 && index < std::ssize(groups) ? groups[index] : 0);
  };
  std::string text = sign == kNegative ? "-" : "";
  for (int weight = std::max(first_weight, 0); weight >= 0; --weight) {
    text += digits_at(weight);
  }
  text += '.';
  const size_t full_size = text.size() + scale;
  for (int weight = -1; text.size() < full_size; --weight) {
    text += digits_at(weight);
  }
  text.resize(full_size);
  return Decimal::parse(text).value();
}

Inet read_inet(MessageReader& reader) {
  Inet inet;
  const auto family = reader.integer<uint8_t>();
  inet.is_v6 = family == kFamilyV6;
  inet.prefix_bits = reader.integer<uint8_t>();
  reader.byte();  // Whether it is a cidr, which PostgreSQL ignores too.
  const std::string_view address = reader.bytes(reader.integer<uint8_t>());
  if ((family != kFamilyV4 && family != kFamilyV6) || address.size() != inet.address_bytes() ||
      inet.prefix_bits > 8 * address.size()) {
    throw malformed(kInet);
  }
  std::ranges::copy(address, inet.address.begin());
  return inet;
}

Value read_array(MessageReader& reader, Type element_type) {
  const auto dimensions = reader.integer<uint32_t>();
  reader.integer<uint32_t>();  // Whether there are NULLs, which the elements show.
  if (Type::from_oid(reader.integer<uint32_t>()) != element_type) {
    throw Error(sqlstate::kDatatypeMismatch, "binary array has elements that are not of type {}",
                element_type.name());
  }
  if (dimensions > 1) {
    throw not_supported("an array of more than one dimension");
  }

  const uint32_t count = dimensions == 0 ? 0 : reader.integer<uint32_t>();
  if (dimensions == 1 && reader.integer<int32_t>() != 1 && count > 0) {
    throw not_supported("an array whose lower bound is not 1");
  }
  std::vector<Value> elements;
  while (elements.size() < count) {
    const auto length = reader.integer<int32_t>();
    elements.push_back(length == kNullLength ? Value(element_type)
                                             : parse_binary(reader.bytes(length), element_type));
  }
  return Value::array(element_type, elements);
}

Value read_value(MessageReader& reader, Type type) {
  if (type.is_array) {
    return read_array(reader, type.element());
  }
  if (type == kOid || type == kXid || type.is_reference()) {
    return parse_value(std::to_string(reader.integer<Oid>()), type, {});
  }
  switch (type.id) {
    case TypeId::kBoolean:
      return Value::boolean(reader.byte() != 0);
    case TypeId::kSmallInt:
    case TypeId::kInteger:
    case TypeId::kBigInt:
      return Value::of(type, read_integer(reader, type));
    case TypeId::kNumeric:
      return Value::of(type, read_numeric(reader));
    case TypeId::kReal:
      return Value::of(type, double{std::bit_cast<float>(reader.integer<uint32_t>())});
    case TypeId::kDouble:
      return Value::of(type, std::bit_cast<double>(reader.integer<uint64_t>()));
    case TypeId::kUuid:
      return Value::of(type, reader.bytes(Uuid::kBytes));
    case TypeId::kInet:
      return Value::of<std::string_view>(type, read_inet(reader).encode());
    case TypeId::kCidr:
      return Value::of<std::string_view>(type, read_inet(reader).require_network().encode());
    case TypeId::kBytea:
      return Value::of(type, reader.rest());
    case TypeId::kInterval:
      return Value::of<std::string_view>(type, read_interval(reader).encode());
    case TypeId::kDate:
      return Value::of(type, read_date(reader));
    case TypeId::kTimestamp:
    case TypeId::kTimestampTz:
      return Value::of(type, read_time(reader));
    case TypeId::kChar:
      return Value::of<std::string_view>(type, parse_char(reader.bytes(1)));
    case TypeId::kOidVector:
      throw not_supported("an oidvector in binary as a parameter");
    case TypeId::kJsonb:
      if (reader.byte() != kJsonbVersion) {
        throw malformed(type);
      }
      break;
    default:
      break;
  }
  const std::string_view text = reader.rest();
  require_valid_text(text);
  return parse_value(text, type, {});
}

void write(bool value, Type /*type*/, std::string& out) {
  out += static_cast<char>(value);
}

/// The number of fields, and then each with its type and length.
void write_record(NumberedElement record, std::string& out) {
  append_integer<int32_t>(2, out);
  append_integer(kSmallInt.oid(), out);
  append_with_length(out, [&] { append_integer(record.element, out); });
  append_integer(kInteger.oid(), out);
  append_with_length(out, [&] { append_integer(record.position, out); });
}

void write(int64_t value, Type type, std::string& out) {
  if (type == kSmallInt) {
    append_integer(static_cast<int16_t>(value), out);
  } else if (type == kInteger || type == kOid || type == kXid) {
    append_integer(static_cast<int32_t>(value), out);
  } else if (type == kRecord) {
    write_record(NumberedElement::decode(value), out);
  } else if (type == kDate) {
    const int32_t infinity = value < 0 ? kInfinitePastDate : kInfiniteFutureDate;
    append_integer(is_finite_time(value) ? static_cast<int32_t>(value - kDaysTo2000) : infinity,
                   out);
  } else {
    append_integer(type.is_time() && is_finite_time(value) ? value - kMicrosTo2000 : value, out);
  }
}

void write(double value, Type type, std::string& out) {
  if (type == kReal) {
    append_integer(std::bit_cast<uint32_t>(static_cast<float>(value)), out);
  } else {
    append_integer(std::bit_cast<uint64_t>(value), out);
  }
}

void write(const Decimal& value, Type /*type*/, std::string& out) {
  std::string digits;
  value.format(digits);
  const bool is_negative = std::erase(digits, '-') > 0;
  const size_t whole_digits = std::min(digits.find('.'), digits.size());
  std::erase(digits, '.');
  const size_t scale = digits.size() - whole_digits;

  // Pad both ends to whole groups, then leave out the groups of zeros at the ends.
  const size_t leading_zeros = -whole_digits % kGroupDigits;
  digits.insert(0, leading_zeros, '0').append(-scale % kGroupDigits, '0');
  const bool is_zero = value.unscaled == 0;
  const size_t first = is_zero ? 0 : digits.find_first_not_of('0') / kGroupDigits;
  const size_t end = is_zero ? 0 : digits.find_last_not_of('0') / kGroupDigits + 1;
  const size_t whole_groups = (leading_zeros + whole_digits) / kGroupDigits;

  append_integer(static_cast<int16_t>(end - first), out);
  append_integer(static_cast<int16_t>(is_zero ? 0 : whole_groups - first - 1), out);
  append_integer(is_negative ? kNegative : kPositive, out);
  append_integer(static_cast<int16_t>(scale), out);
  for (size_t group = first; group < end; ++group) {
    const auto text = std::string_view(digits).substr(group * kGroupDigits, kGroupDigits);
    append_integer(static_cast<int16_t>(parse_integer(text, kSmallInt)), out);
  }
}

void write_inet(const Inet& inet, Type type, std::string& out) {
  append_integer(inet.is_v6 ? kFamilyV6 : kFamilyV4, out);
  append_integer(inet.prefix_bits, out);
  append_integer<uint8_t>(type == kCidr ? 1 : 0, out);
  append_integer(static_cast<uint8_t>(inet.address_bytes()), out);
  out.append(inet.address.begin(), inet.address.begin() + inet.address_bytes());
}

void write_interval(const Interval& interval, std::string& out) {
  append_integer(interval.micros, out);
  append_integer(interval.days, out);
  append_integer(interval.months, out);
}

void write_array(const Value& array, int32_t lower_bound, std::string& out);

void write(std::string_view bytes, Type type, std::string& out) {
  if (type.is_array) {
    write_array(Value::of(type, bytes), 1, out);
  } else if (type == kOidVector) {
    write_array(Value::of(kOid.array(), bytes), 0, out);
  } else if (type.is_reference()) {
    append_integer(ObjectReference::decode(bytes).oid, out);
  } else if (type == kPgChar) {
    out += decode_char(bytes);
  } else if (type == kInet || type == kCidr) {
    write_inet(Inet::decode(bytes), type, out);
  } else if (type == kInterval) {
    write_interval(Interval::decode(bytes), out);
  } else if (type == kJsonb) {
    out += kJsonbVersion;
    out += format_value(Value::of(type, bytes), {});
  } else {
    out += bytes;
  }
}

void write_array(const Value& array, int32_t lower_bound, std::string& out) {
  const Type type = array.type().element();
  const std::vector<Value> elements = array.elements();
  append_integer<int32_t>(elements.empty() ? 0 : 1, out);
  append_integer<int32_t>(std::ranges::any_of(elements, &Value::is_null) ? 1 : 0, out);
  append_integer(type.oid(), out);
  if (!elements.empty()) {
    append_integer(static_cast<int32_t>(elements.size()), out);
    append_integer(lower_bound, out);
  }
  for (const Value& element : elements) {
    if (element.is_null()) {
      append_integer(kNullLength, out);
      continue;
    }
    append_with_length(out, [&] {
      with_physical(type, [&]<typename T>() { write(element.as<T>(), type, out); });
    });
  }
}

}  // namespace

Value parse_binary(std::string_view bytes, Type type) {
  MessageReader reader(bytes, sqlstate::kInvalidBinaryRepresentation);
  Value value = read_value(reader, type);
  reader.finish();
  return value;
}

void format_binary(const Vector& vector, size_t row, std::string& out) {
  with_physical(vector.type(),
                [&]<typename T>() { write(vector.reader<T>()[row], vector.type(), out); });
}

}  // namespace winnow::postgres
