#include "core/types/value.h"

namespace winnow {
namespace {

// An array is its elements end to end. Each is a 32-bit length, or -1 for NULL, and then the bytes
// that to_bytes gives. The form never leaves memory.
constexpr int32_t kNullLength = -1;

template <typename T>
std::string_view bytes_of(const T& plain) {
  return {reinterpret_cast<const char*>(&plain), sizeof(plain)};
}

template <typename T>
T take(std::string_view& bytes) {
  T plain{};
  bytes.copy(reinterpret_cast<char*>(&plain), sizeof(plain));
  bytes.remove_prefix(sizeof(plain));
  return plain;
}

std::string to_bytes(const Value& value) {
  return with_physical(value.type(), [&]<typename T>() {
    const auto content = value.as<T>();
    if constexpr (kIsBytes<T>) {
      return std::string(content);
    } else if constexpr (std::is_same_v<T, Decimal>) {
      return std::string(bytes_of(content.unscaled)).append(bytes_of(content.scale));
    } else {
      return std::string(bytes_of(content));
    }
  });
}

Value from_bytes(Type type, std::string_view bytes) {
  return with_physical(type, [&]<typename T>() {
    if constexpr (kIsBytes<T>) {
      return Value::of(type, bytes);
    } else if constexpr (std::is_same_v<T, Decimal>) {
      return Value::of(type, Decimal{take<Int128>(bytes), take<int32_t>(bytes)});
    } else {
      return Value::of(type, take<T>(bytes));
    }
  });
}

}  // namespace

Value Value::array(Type element_type, std::span<const Value> elements) {
  std::string bytes(1, Composite::tag_of(element_type.array()));
  for (const Value& element : elements) {
    const std::string content = element.is_null() ? "" : to_bytes(element);
    bytes += bytes_of(element.is_null() ? kNullLength : static_cast<int32_t>(content.size()));
    bytes += content;
  }
  return of<std::string_view>(element_type.array(), bytes);
}

std::vector<Value> Value::elements() const {
  std::vector<Value> elements;
  for (auto bytes = as<Composite>().body(); !bytes.empty();) {
    if (const auto length = take<int32_t>(bytes); length == kNullLength) {
      elements.emplace_back(type_.element());
    } else {
      elements.push_back(from_bytes(type_.element(), bytes.substr(0, length)));
      bytes.remove_prefix(length);
    }
  }
  return elements;
}

bool Value::operator==(const Value& other) const {
  return type_ == other.type_ && is_null() == other.is_null() &&
         (is_null() || to_bytes(*this) == to_bytes(other));
}

int compare(const Value& left, const Value& right) {
  return with_physical(left.type(),
                       [&]<typename T>() { return three_way(left.as<T>(), right.as<T>()); });
}

}  // namespace winnow
