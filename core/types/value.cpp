#include "core/types/value.h"

#include <bit>

#include "core/types/array.h"

namespace winnow {
namespace {

template <typename T>
bool is_identical(const T& left, const T& right) {
  if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<uint64_t>(left) == std::bit_cast<uint64_t>(right);
  } else if constexpr (std::is_same_v<T, Decimal>) {
    return left.unscaled == right.unscaled && left.scale == right.scale;
  } else {
    return left == right;
  }
}

}  // namespace

Value Value::array(Type element_type, std::span<const Value> elements) {
  ArrayWriter writer(element_type);
  for (const Value& element : elements) {
    writer.add_value(element);
  }
  return of(element_type.array(), std::string_view(writer.view().bytes()));
}

std::vector<Value> Value::elements() const {
  std::vector<Value> elements;
  for (const ArrayElement element : ArrayView(as<Composite>())) {
    elements.push_back(element.to_value(type_.element()));
  }
  return elements;
}

bool Value::operator==(const Value& other) const {
  if (type_ != other.type_ || is_null() != other.is_null()) {
    return false;
  }
  return is_null() ||
         with_physical(type_, [&]<typename T>() { return is_identical(as<T>(), other.as<T>()); });
}

int compare(const Value& left, const Value& right) {
  return with_physical(left.type(),
                       [&]<typename T>() { return three_way(left.as<T>(), right.as<T>()); });
}

}  // namespace winnow
