#include "server/json.h"

#include <algorithm>

#include <simdjson.h>

#include "core/error.h"
#include "core/text.h"

namespace winnow {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr int kMaxDepth = 16;

Error invalid_json(std::string_view reason) {
  return Error(sqlstate::kInvalidTextRepresentation, "invalid JSON: {}", reason);
}

Json read_value(ondemand::value value, int depth);

Json read_object(ondemand::object object, int depth) {
  Json json;
  json.kind = Json::Kind::kObject;
  for (ondemand::field member : object) {
    const std::string_view name = member.unescaped_key();
    json.items.push_back(read_value(member.value(), depth + 1));
    json.items.back().name = name;
  }
  return json;
}

Json read_value(ondemand::value value, int depth) {
  if (depth > kMaxDepth) {
    throw invalid_json("it is nested too deeply");
  }
  Json json;
  switch (value.type().value()) {
    case ondemand::json_type::object:
      return read_object(value.get_object(), depth);
    case ondemand::json_type::array:
      json.kind = Json::Kind::kArray;
      for (const ondemand::value element : value.get_array()) {
        json.items.push_back(read_value(element, depth + 1));
      }
      break;
    case ondemand::json_type::string:
      json.kind = Json::Kind::kString;
      json.text = value.get_string().value();
      break;
    case ondemand::json_type::number:
      json.kind = Json::Kind::kNumber;
      json.text = trim(value.raw_json_token());
      value.get_double().value();  // Only to check its syntax.
      break;
    case ondemand::json_type::boolean:
      json.kind = Json::Kind::kTrueOrFalse;
      json.text = value.get_bool().value() ? "true" : "false";
      break;
    case ondemand::json_type::null:
      if (trim(value.raw_json_token()) != "null") {
        throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
      }
      break;
  }
  return json;
}

bool is_plain(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= ' ' && byte < 0x7F && c != '"' && c != '\\';
}

/// Appends the first character of `text`, which is not plain, and returns its length.
size_t append_special(std::string_view text, std::string& out) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kEscapes = "\"\\nrt";

  const auto byte = static_cast<unsigned char>(text.front());
  if (const size_t index = kEscaped.find(text.front()); index != std::string_view::npos) {
    out += {'\\', kEscapes[index]};
  } else if (byte < 0x80) {
    out += {'\\', 'u', '0', '0', kHexDigits[byte >> 4], kHexDigits[byte & 0xF]};
  } else if (const size_t length = valid_character_length(text); length > 0) {
    out += text.substr(0, length);
    return length;
  } else {
    out += "\\ufffd";
  }
  return 1;
}

}  // namespace

Json Json::parse_object(std::string_view document) {
  Json json = parse(document);
  if (json.kind != Kind::kObject) {
    throw invalid_json("it is not an object");
  }
  return json;
}

Json Json::parse(std::string_view document) {
  try {
    const simdjson::padded_string padded(document);
    ondemand::parser parser;
    ondemand::document root = parser.iterate(padded);
    Json json = read_value(root.get_value(), 0);
    if (root.current_location().error() != simdjson::OUT_OF_BOUNDS) {
      throw invalid_json("something follows its end");
    }
    return json;
  } catch (const simdjson::simdjson_error& error) {
    throw invalid_json(error.what());
  }
}

const Json* Json::find(std::string_view member_name) const {
  const auto found = std::ranges::find(items, member_name, &Json::name);
  return found == items.end() ? nullptr : &*found;
}

const Json& Json::at(std::string_view member_name) const {
  const Json* member = find(member_name);
  if (!member) {
    throw Error(sqlstate::kInvalidParameterValue, "the JSON object has no \"{}\"", member_name);
  }
  return *member;
}

void append_json_string(std::string_view text, std::string& out) {
  out += '"';
  while (!text.empty()) {
    const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (!text.empty()) {
      text.remove_prefix(append_special(text, out));
    }
  }
  out += '"';
}

}  // namespace winnow
