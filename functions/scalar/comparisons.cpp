#include "functions/function_table.h"
#include "functions/scalar/vectorize.h"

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
  for (const Type type : kScalarTypes) {
    const auto comparison = [&](std::string_view name, Kernel kernel) {
      table.push_back({name, {type, type}, kBoolean, kernel});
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
    table.push_back({"is null", {type}, kBoolean, is_null});
    table.push_back({"is null", {type.array()}, kBoolean, is_null});
  }

  table.push_back({"not", {kBoolean}, kBoolean, vectorize<logical_not>});
  table.push_back({"is true", {kBoolean}, kBoolean, is_boolean<true>});
  table.push_back({"is false", {kBoolean}, kBoolean, is_boolean<false>});
  table.push_back({"is unknown", {kBoolean}, kBoolean, is_null});
}

}  // namespace winnow
