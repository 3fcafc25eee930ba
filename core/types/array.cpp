#include "core/types/array.h"

#include <algorithm>

#include "core/types/value.h"

namespace winnow {

int compare_arrays(Composite left, Composite right) {
  const std::vector<Value> first = Value::of(left.type(), left).elements();
  const std::vector<Value> second = Value::of(right.type(), right).elements();
  for (size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
    const Value& a = first[index];
    const Value& b = second[index];
    const int order =
        a.is_null() || b.is_null() ? three_way(a.is_null(), b.is_null()) : compare(a, b);
    if (order != 0) {
      return order;
    }
  }
  return three_way(first.size(), second.size());
}

uint64_t hash_array(Composite array) {
  uint64_t hash = 0;
  for (const Value& element : Value::of(array.type(), array).elements()) {
    hash = mix(hash + with_physical(element.type(), [&]<typename T>() -> uint64_t {
                 return element.is_null() ? 1 : hash_value(element.as<T>());
               }));
  }
  return hash;
}

}  // namespace winnow
