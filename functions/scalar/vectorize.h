#pragma once

#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "functions/argument_reader.h"
#include "functions/function.h"

namespace winnow {

// Both throw 53200 once the result holds more than one batch may.
void write_bytes(Vector& result, size_t row, std::string_view bytes);
void write_value(Vector& result, size_t row, const Value& value);

/// Writes a physical type, `std::string` for bytes, an optional of those, or a `Value`.
template <typename T>
void write_result(Vector& result, size_t row, const T& value) {
  if constexpr (std::is_same_v<T, std::string> || kIsBytes<T>) {
    write_bytes(result, row, value);
  } else if constexpr (std::is_same_v<T, Value>) {
    write_value(result, row, value);
  } else {
    result.set(row, value);
  }
}

template <typename T>
void write_result(Vector& result, size_t row, const std::optional<T>& value) {
  if (value) {
    write_result(result, row, *value);
  } else {
    result.set_null(row);
  }
}

/// What `vectorize` does, for a lambda that keeps something from one row to the next.
template <typename... Parameters, typename RowFunction>
Vector map_rows(const Call& call, RowFunction function) {
  Vector result = Vector::flat(call.result_type, call.size);
  with_readers<Parameters...>(call.arguments, [&](auto... arguments) {
    if ((arguments.may_give_null() || ...)) {
      for (const uint32_t row : call.rows) {
        if ((arguments.gives_null(row) || ...)) {
          result.set_null(row);
        } else {
          write_result(result, row, function(arguments[row]...));
        }
      }
    } else {
      for (const uint32_t row : call.rows) {
        write_result(result, row, function(arguments[row]...));
      }
    }
  });
  return result;
}

namespace vectorize_detail {

template <auto RowFunction, typename Result, typename... Parameters>
Vector deduce(const Call& call, Result (* /*signature*/)(Parameters...)) {
  return map_rows<std::decay_t<Parameters>...>(
      call, [](const auto&... values) { return RowFunction(values...); });
}

template <auto RowFunction, typename Result, typename... Parameters>
Vector deduce(const Call& call, Result (* /*signature*/)(const Call&, Parameters...)) {
  return map_rows<std::decay_t<Parameters>...>(
      call, [&](const auto&... values) { return RowFunction(call, values...); });
}

}  // namespace vectorize_detail

/// The kernel of a function that is written for one row. If its first parameter is a
/// `const Call&`, it is given the call; argument_reader.h describes the others. The result is NULL
/// in the rows that it is not given. It returns whatever `write_result` takes.
template <auto RowFunction>
Vector vectorize(const Call& call) {
  return vectorize_detail::deduce<RowFunction>(call, RowFunction);
}

/// For a function to call at each step of a loop, where each step reads `step_bytes`. If that is
/// many, it throws if the statement must end.
inline void check_before_step(const FunctionContext& context, size_t step_bytes) {
  constexpr size_t kLongStepBytes = 1024;
  if (step_bytes > kLongStepBytes) {
    context.check_interruption();
  }
}

/// Throws 54000 if one value of this size would be too large. For a function to call before it
/// makes a value that may be far larger than its arguments.
void require_value_fits(size_t size_bytes);

}  // namespace winnow
