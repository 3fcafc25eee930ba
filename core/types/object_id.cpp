#include "core/types/object_id.h"

#include <algorithm>
#include <limits>

#include "core/numeric/number.h"
#include "core/text.h"
#include "core/types/array.h"

namespace winnow {
namespace {

constexpr size_t kOctalFormBytes = 4;

bool is_octal_form(std::string_view text) {
  return text.size() == kOctalFormBytes && text.front() == '\\' &&
         text.find_first_not_of("01234567", 1) == std::string_view::npos;
}

}  // namespace

Oid parse_oid(std::string_view text) {
  const std::optional<int64_t> number = try_parse_integer(text);
  if (!number) {
    throw invalid_input(kOid, text);
  }
  if (*number < std::numeric_limits<int32_t>::min() || *number > std::numeric_limits<Oid>::max()) {
    throw Error(sqlstate::kNumericValueOutOfRange, "value {} is out of range for type oid",
                quote_for_message(text));
  }
  return static_cast<Oid>(*number);
}

std::string parse_oid_vector(std::string_view text) {
  ArrayWriter vector(kOid);
  for (text = trim(text); !text.empty();) {
    const size_t length = std::ranges::find_if(text, is_space) - text.begin();
    vector.add(int64_t{parse_oid(text.substr(0, length))});
    text = trim(text.substr(length));
  }
  return std::move(vector).finish();
}

void format_oid_vector(Composite vector, std::string& out) {
  std::string_view before_next;
  for (const ArrayElement element : ArrayView(vector)) {
    format_integer(element.as<int64_t>(), out += std::exchange(before_next, " "));
  }
}

std::string parse_char(std::string_view text) {
  const char byte = decode_char(text);
  if (static_cast<uint8_t>(byte) > std::numeric_limits<int8_t>::max()) {
    return fmt::format("\\{:o}", static_cast<uint8_t>(byte));
  }
  return byte == '\0' ? "" : std::string(1, byte);
}

char decode_char(std::string_view held) {
  if (is_octal_form(held)) {
    return static_cast<char>((held[1] - '0') << 6 | (held[2] - '0') << 3 | (held[3] - '0'));
  }
  return held.empty() ? '\0' : held.front();
}

ObjectReference ObjectReference::decode(std::string_view bytes) {
  ObjectReference reference{.name = bytes.substr(sizeof(Oid))};
  for (const char byte : bytes.substr(0, sizeof(Oid))) {
    reference.oid = reference.oid << 8 | static_cast<uint8_t>(byte);
  }
  return reference;
}

std::string ObjectReference::encode() const {
  std::string bytes;
  for (int shift = 8 * (sizeof(Oid) - 1); shift >= 0; shift -= 8) {
    bytes += static_cast<char>(oid >> shift);
  }
  return bytes.append(name);
}

}  // namespace winnow
