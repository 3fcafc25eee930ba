#pragma once

#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "functions/function.h"

namespace winnow {
namespace vectorize_detail {

template <typename T>
void write(Vector& result, size_t row, const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    result.set<std::string_view>(row, value);
    if (result.heap().allocated_bytes() > limits::kMaxComputedBytes) {
      throw Error(sqlstate::kOutOfMemory,
                  "a function made more than {} bytes of text from one batch",
                  limits::kMaxComputedBytes);
    }
  } else {
    result.set(row, value);
  }
}

template <typename... Parameters, typename RowFunction, size_t... Positions>
Vector apply(const Call& call, RowFunction function, std::index_sequence<Positions...> /*unused*/) {
  Vector result = Vector::flat(call.result_type, call.size);
  const std::tuple readers{call.arguments[Positions].reader<Parameters>()...};
  if ((call.arguments[Positions].may_have_nulls() || ...)) {
    for (const uint32_t row : call.rows) {
      if ((std::get<Positions>(readers).is_null(row) || ...)) {
        result.set_null(row);
      } else {
        write(result, row, function(std::get<Positions>(readers)[row]...));
      }
    }
  } else {
    for (const uint32_t row : call.rows) {
      write(result, row, function(std::get<Positions>(readers)[row]...));
    }
  }
  return result;
}

template <auto RowFunction, typename Result, typename... Parameters>
Vector deduce(const Call& call, Result (* /*signature*/)(Parameters...)) {
  return apply<std::decay_t<Parameters>...>(
      call, [](const auto&... values) { return RowFunction(values...); },
      std::index_sequence_for<Parameters...>());
}

template <auto RowFunction, typename Result, typename... Parameters>
Vector deduce(const Call& call, Result (* /*signature*/)(const Call&, Parameters...)) {
  return apply<std::decay_t<Parameters>...>(
      call, [&](const auto&... values) { return RowFunction(call, values...); },
      std::index_sequence_for<Parameters...>());
}

}  // namespace vectorize_detail

/// The kernel of a function that is written for one row, and is NULL where any argument is.
///
/// The function takes and returns physical types, and may return std::string for bytes. If its
/// first parameter is a `const Call&`, it is given the call as well.
template <auto RowFunction>
Vector vectorize(const Call& call) {
  return vectorize_detail::deduce<RowFunction>(call, RowFunction);
}

}  // namespace winnow
