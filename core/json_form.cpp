#include "core/json_form.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/jsonb/jsonb_text.h"
#include "core/text_form.h"

namespace winnow {
namespace {

/// Puts a T before the time of day, and gives a zone's offset its minutes.
std::string to_iso_8601(std::string time) {
  const size_t space = time.find(' ');
  if (space == std::string::npos) {
    return time;
  }
  time[space] = 'T';
  const size_t offset = time.find_first_of("+-", space);
  if (offset != std::string::npos && time.find(':', offset) == std::string::npos) {
    time.insert(std::min(time.find(' ', offset), time.size()), ":00");
  }
  return time;
}

std::string scalar_text(const Value& value, const TimeZone& zone) {
  if (value.type() == kBoolean) {
    return value.as<bool>() ? "true" : "false";
  }
  std::string text = format_value(value, zone);
  return value.type().is_time() ? to_iso_8601(std::move(text)) : std::move(text);
}

}  // namespace

bool is_json_number(const Value& value) {
  return value.type().is_number() &&
         (!value.type().is_float() || std::isfinite(value.as<double>()));
}

void add_as_json(const Value& value, const TimeZone& zone, JsonbWriter& writer) {
  const Type type = value.type();
  if (value.is_null()) {
    writer.add_null();
  } else if (type.is_array) {
    writer.begin_array();
    for (const Value& element : value.elements()) {
      add_as_json(element, zone, writer);
    }
    writer.end();
  } else if (type == kJsonb) {
    writer.add(Jsonb(value.as<Composite>()));
  } else if (type == kPgJson) {
    writer.add(Jsonb(Composite(parse_jsonb(value.as<std::string_view>()))));
  } else if (type == kOidVector) {
    add_as_json(Value::of(kOid.array(), value.as<Composite>()), zone, writer);
  } else if (type == kRecord) {
    throw not_supported("a record as JSON");
  } else if (type == kBoolean) {
    writer.add_boolean(value.as<bool>());
  } else if (is_json_number(value)) {
    writer.add_number(scalar_text(value, zone));
  } else {
    writer.add_string(scalar_text(value, zone));
  }
}

std::string to_json_key(const Value& value, const TimeZone& zone) {
  if (value.is_null()) {
    throw Error(sqlstate::kInvalidParameterValue, "the key of a JSON member must not be null");
  }
  if (value.type().is_array || value.type() == kJsonb || value.type() == kPgJson) {
    throw Error(sqlstate::kInvalidParameterValue, "key value must be scalar, not array or json");
  }
  return scalar_text(value, zone);
}

}  // namespace winnow
