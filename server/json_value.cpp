#include "server/json_value.h"

#include "core/error.h"
#include "core/text.h"
#include "core/text_form.h"

namespace winnow {
namespace {

void append_json(const Json& json, std::string& out) {
  const bool is_object = json.kind == Json::Kind::kObject;
  if (json.kind == Json::Kind::kString) {
    append_json_string(json.text, out);
  } else if (is_object || json.kind == Json::Kind::kArray) {
    out += is_object ? '{' : '[';
    for (const Json& item : json.items) {
      out += &item == json.items.data() ? "" : ",";
      if (is_object) {
        append_json_string(item.name, out);
        out += ':';
      }
      append_json(item, out);
    }
    out += is_object ? '}' : ']';
  } else {
    out += json.kind == Json::Kind::kNull ? "null" : json.text;
  }
}

}  // namespace

Value to_value(const Json& json, Type type, const TimeZone& zone) {
  if (json.kind == Json::Kind::kNull) {
    return Value(type);
  }
  if (type == kJsonb && json.kind != Json::Kind::kString) {
    std::string text;
    append_json(json, text);
    return parse_value(text, type, zone);
  }
  if (json.kind == Json::Kind::kObject) {
    throw not_supported("a JSON object as a value of type " + type.name());
  }
  if (json.kind != Json::Kind::kArray) {
    require_valid_text(json.text);
    return parse_value(json.text, type, zone);
  }
  if (!type.is_array) {
    throw not_supported("an array of more than one dimension");
  }
  std::vector<Value> elements;
  elements.reserve(json.items.size());
  for (const Json& element : json.items) {
    elements.push_back(to_value(element, type.element(), zone));
  }
  return Value::array(type.element(), elements);
}

}  // namespace winnow
