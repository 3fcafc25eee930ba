#include "server/json_value.h"

#include "core/error.h"
#include "core/text.h"
#include "core/text_form.h"

namespace winnow {

Value to_value(const Json& json, Type type, const TimeZone& zone) {
  if (json.kind == Json::Kind::kNull) {
    return Value(type);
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
