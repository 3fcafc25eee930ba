// The one function on the type json, which clients use to read the catalog.

#include "core/json_form.h"
#include "core/jsonb/jsonb_text.h"
#include "core/text_form.h"
#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// Unlike a jsonb, a json keeps the spelling of its numbers and of the json within it.
void append_json_text(const Value& value, const TimeZone& zone, std::string& out) {
  const Type type = value.type();
  if (value.is_null()) {
    out += "null";
  } else if (type.is_array) {
    out += '[';
    std::string_view before_next;
    for (const Value& element : value.elements()) {
      append_json_text(element, zone, out += std::exchange(before_next, ","));
    }
    out += ']';
  } else if (type == kPgJson || is_json_number(value)) {
    out += format_value(value, zone);
  } else {
    JsonbWriter writer;
    add_as_json(value, zone, writer);
    format_jsonb(Jsonb(Composite(std::move(writer).finish())), out);
  }
}

std::string json_build_object(const Call& call, Cells values) {
  if (values.size() % 2 != 0) {
    throw Error(sqlstate::kInvalidParameterValue, "argument list must have even number of elements")
        .with_hint("The arguments of json_build_object() must be alternating keys and values.");
  }
  std::string text = "{";
  for (size_t index = 0; index < values.size(); index += 2) {
    text += index == 0 ? "" : ", ";
    format_json_string(to_json_key(values[index].value(), call.context.time_zone), text);
    append_json_text(values[index + 1].value(), call.context.time_zone, text += " : ");
    require_value_fits(text.size());
  }
  return text + '}';
}

}  // namespace

void add_json_functions(FunctionList& table) {
  table.define("json_build_object", "`jsonb_build_object` as a json, which can only be cast.")
      .scalar({}, kPgJson, vectorize<json_build_object>)
      .scalar({kAnyType}, kPgJson, vectorize<json_build_object>)
      .as_variadic();
}

}  // namespace winnow
