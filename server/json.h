#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace winnow {

/// A small JSON document, such as a request or an answer. Numbers keep their digits.
struct Json {
  enum class Kind : uint8_t { kNull, kTrueOrFalse, kNumber, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  std::string text;         ///< A string's content, or a number or a boolean as it was written.
  std::vector<Json> items;  ///< An array's elements, or an object's members.
  std::string name;         ///< Of a member.

  /// Throws 22P02 unless `document` is one valid object.
  static Json parse_object(std::string_view document);
  /// The same for an array, or an object.
  static Json parse(std::string_view document);

  /// Null if there is no such member.
  const Json* find(std::string_view member_name) const;
  /// Throws 22023 if there is none.
  const Json& at(std::string_view member_name) const;
};

/// Appends `text` in quotes. A byte that is not UTF-8 becomes U+FFFD.
void append_json_string(std::string_view text, std::string& out);

}  // namespace winnow
