#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

template <typename T>
bool is_unequal(const T& left, const T& right) {
  return !is_equal(left, right);
}

template <typename T>
bool is_greater(const T& first, const T& second) {
  return is_less(second, first);
}

template <typename T>
bool is_at_most(const T& first, const T& second) {
  return !is_less(second, first);
}

template <typename T>
bool is_at_least(const T& left, const T& right) {
  return !is_less(left, right);
}

bool logical_not(bool value) {
  return !value;
}

/// The result of a test that is never NULL.
template <typename Test>
Vector test_rows(const Call& call, Test test) {
  Vector result = Vector::flat(kBoolean, call.size);
  bool* answers = result.mutable_values<bool>();
  for_each_row(call.rows, [&](size_t row) { answers[row] = test(row); });
  return result;
}

Vector is_null(const Call& call) {
  return test_rows(call, [&](size_t row) { return call.arguments[0].is_null(row); });
}

template <bool Expected>
Vector is_boolean(const Call& call) {
  const auto values = call.arguments[0].reader<bool>();
  return test_rows(call,
                   [&](size_t row) { return !values.is_null(row) && values[row] == Expected; });
}

template <typename T>
Vector is_not_distinct(const Call& call) {
  const auto left = call.arguments[0].reader<T>();
  const auto right = call.arguments[1].reader<T>();
  return test_rows(call, [&](size_t row) {
    if (left.is_null(row) || right.is_null(row)) {
      return left.is_null(row) == right.is_null(row);
    }
    return is_equal(left[row], right[row]);
  });
}

}  // namespace

void add_comparisons(FunctionList& table) {
  table.begin_topic("Comparison");
  std::vector<Type> types(std::begin(kScalarTypes), std::end(kScalarTypes));
  types.insert(types.end(), {kPgChar, kOid, kXid, kOidVector, kAnyArray});
  for (const Type type : types) {
    const auto comparison = [&](std::string_view name, Kernel kernel) {
      table.define(name, "").scalar({type, type}, kBoolean, kernel);
    };
    with_physical(type, [&]<typename T>() {
      comparison("=", vectorize<is_equal<T>>);
      comparison("<>", vectorize<is_unequal<T>>);
      comparison("<", vectorize<is_less<T>>);
      comparison("<=", vectorize<is_at_most<T>>);
      comparison(">", vectorize<is_greater<T>>);
      comparison(">=", vectorize<is_at_least<T>>);
      comparison("is not distinct from", is_not_distinct<T>);
    });
  }

  table.define("not", "").scalar({kBoolean}, kBoolean, vectorize<logical_not>);
  table.define("is null", "").scalar({kAnyType}, kBoolean, is_null);
  table.define("is true", "").scalar({kBoolean}, kBoolean, is_boolean<true>);
  table.define("is false", "").scalar({kBoolean}, kBoolean, is_boolean<false>);
  table.define("is unknown", "").scalar({kBoolean}, kBoolean, is_null);
}

}  // namespace winnow
