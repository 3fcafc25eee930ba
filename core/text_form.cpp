#include "core/text_form.h"

#include "core/jsonb/jsonb_text.h"
#include "core/numeric/number.h"
#include "core/time/interval.h"
#include "core/time/time_input.h"
#include "core/time/timestamp.h"
#include "core/types/array_text.h"
#include "core/types/bytea.h"
#include "core/types/inet.h"
#include "core/types/object_id.h"
#include "core/types/uuid.h"

namespace winnow {
namespace {

template <typename T>
T require(const std::optional<T>& parsed, Type type, std::string_view text) {
  if (!parsed) {
    throw invalid_input(type, text);
  }
  return *parsed;
}

Value parse_array(std::string_view text, Type element_type, const TimeZone& zone,
                  std::optional<int64_t> now) {
  std::vector<Value> elements;
  for (const auto& element : split_array_text(text)) {
    elements.push_back(element ? parse_value(*element, element_type, zone, now)
                               : Value(element_type));
  }
  return Value::array(element_type, elements);
}

/// Hands `receive` the physical value that `text` stands for. Bytes are valid during the call.
template <typename Receiver>
auto parse(std::string_view text, Type type, const TimeZone& zone, std::optional<int64_t> now,
           Receiver receive) {
  if (type.is_array) {
    return receive(parse_array(text, type.element(), zone, now).as<std::string_view>());
  }
  if (type.is_reference()) {
    return receive(std::string_view(ObjectReference{kNoOid, text}.encode()));
  }
  switch (type.id) {
    case TypeId::kBoolean:
      return receive(require(try_parse_boolean(text), type, text));
    case TypeId::kSmallInt:
    case TypeId::kInteger:
    case TypeId::kBigInt:
      return receive(parse_integer(text, type));
    case TypeId::kNumeric:
      return receive(require(Decimal::parse(text), type, text));
    case TypeId::kReal:
      return receive(double{parse_real(text)});
    case TypeId::kDouble:
      return receive(parse_double(text));
    case TypeId::kUuid:
      return receive(require(Uuid::parse(text), type, text).bytes());
    case TypeId::kInet:
      return receive(std::string_view(require(Inet::parse(text), type, text).encode()));
    case TypeId::kCidr:
      return receive(std::string_view(
          require(Inet::parse_network(text), type, text).require_network().encode()));
    case TypeId::kBytea:
      return receive(std::string_view(parse_bytea(text)));
    case TypeId::kInterval:
      return receive(Composite(Interval::parse(text).encode()));
    case TypeId::kDate:
    case TypeId::kTimestamp:
    case TypeId::kTimestampTz:
      return receive(parse_time(text, type, zone, now));
    case TypeId::kJsonb:
      return receive(Composite(parse_jsonb(text)));
    case TypeId::kChar:
      return receive(std::string_view(parse_char(text)));
    case TypeId::kOid:
    case TypeId::kXid:
      return receive(int64_t{parse_oid(text)});
    case TypeId::kOidVector:
      return receive(Composite(parse_oid_vector(text)));
    case TypeId::kJson:
      parse_jsonb(text);
      break;
    case TypeId::kRecord:
      throw not_supported("a record as text");
    default:
      break;
  }
  return receive(text);
}

void format_bytes(std::string_view bytes, Type type, const TimeZone& zone, std::string& out) {
  if (type.is_array) {
    ArrayElements texts;
    for (const Value& element : Value::of(type, bytes).elements()) {
      texts.push_back(element.is_null() ? std::nullopt
                                        : std::optional(format_value(element, zone)));
    }
    join_array_text(texts, out);
  } else if (type == kJsonb) {
    format_jsonb(Jsonb(Composite(bytes)), out);
  } else if (type == kUuid) {
    Uuid::format(bytes, out);
  } else if (type == kInet) {
    Inet::decode(bytes).format(out);
  } else if (type == kCidr) {
    Inet::decode(bytes).format_with_prefix(out);
  } else if (type == kBytea) {
    format_bytea(bytes, out);
  } else if (type == kInterval) {
    Interval::decode(bytes).format(out);
  } else if (type.is_reference()) {
    out += ObjectReference::decode(bytes).name;
  } else if (type == kOidVector) {
    format_oid_vector(Composite(bytes), out);
  } else {
    out += bytes;
  }
}

template <typename T>
void format(const T& content, Type type, const TimeZone& zone, std::string& out) {
  if constexpr (kIsBytes<T>) {
    format_bytes(content, type, zone, out);
  } else if constexpr (std::is_same_v<T, bool>) {
    out += content ? 't' : 'f';
  } else if constexpr (std::is_same_v<T, double>) {
    type == kReal ? format_real(static_cast<float>(content), out) : format_double(content, out);
  } else if constexpr (std::is_same_v<T, Decimal>) {
    content.format(out);
  } else if (type.is_time() || type == kDate) {
    format_time(content, type, zone, out);
  } else if (type == kRecord) {
    const auto [element, position] = NumberedElement::decode(content);
    out += fmt::format("({},{})", element, position);
  } else {
    format_integer(content, out);
  }
}

}  // namespace

Value parse_value(std::string_view text, Type type, const TimeZone& zone,
                  std::optional<int64_t> now) {
  return parse(text, type, zone, now,
               [&](const auto& content) { return Value::of(type, content); });
}

void parse_into(VectorBuilder& builder, std::string_view text, const TimeZone& zone) {
  parse(text, builder.type(), zone, std::nullopt,
        [&](const auto& content) { builder.append(content); });
}

std::string format_value(const Value& value, const TimeZone& zone) {
  std::string text;
  with_physical(value.type(),
                [&]<typename T>() { format(value.as<T>(), value.type(), zone, text); });
  return text;
}

void format_row(const Vector& vector, size_t row, const TimeZone& zone, std::string& out) {
  with_physical(vector.type(),
                [&]<typename T>() { format(vector.reader<T>()[row], vector.type(), zone, out); });
}

}  // namespace winnow
