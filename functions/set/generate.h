#pragma once

#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "functions/argument_reader.h"
#include "functions/function.h"

namespace winnow {

/// Appends a set's next row, a value to each column, or returns false if there is none left.
using NextRow = std::function<bool(std::span<VectorBuilder> columns)>;

namespace generate_detail {

/// Begins the set for one row of arguments. An empty result stands for no rows.
using Begin = NextRow (*)(const FunctionContext&, std::span<const Vector> arguments, size_t row);

class Generator final : public RowGenerator {
 public:
  Generator(const FunctionContext& context, Begin begin) : context_(context), begin_(begin) {}

  void start(std::span<const Vector> arguments, size_t row) override {
    next_row_ = begin_(context_, arguments, row);
  }
  bool append_row(std::span<VectorBuilder> columns) override {
    return next_row_ && next_row_(columns);
  }

 private:
  const FunctionContext& context_;
  Begin begin_;
  NextRow next_row_;
};

template <typename... Parameters, typename SetFunction>
NextRow apply(SetFunction function, std::span<const Vector> arguments, size_t row) {
  return with_readers<Parameters...>(arguments, [&](auto... readers) {
    return (readers.gives_null(row) || ...) ? NextRow() : function(readers[row]...);
  });
}

template <typename... Parameters>
NextRow deduce(NextRow (*function)(Parameters...), const FunctionContext& /*context*/,
               std::span<const Vector> arguments, size_t row) {
  return apply<std::decay_t<Parameters>...>(function, arguments, row);
}

template <typename... Parameters>
NextRow deduce(NextRow (*function)(const FunctionContext&, Parameters...),
               const FunctionContext& context, std::span<const Vector> arguments, size_t row) {
  return apply<std::decay_t<Parameters>...>(
      [&](const auto&... values) { return function(context, values...); }, arguments, row);
}

}  // namespace generate_detail

/// The generator of a function that is written for one row of arguments, and returns a NextRow. If
/// its first parameter is a `const FunctionContext&`, it is given that; argument_reader.h describes
/// the others. The rows that it is not given make empty sets.
template <auto SetFunction>
std::unique_ptr<RowGenerator> generate(const FunctionContext& context) {
  return std::make_unique<generate_detail::Generator>(
      context, [](const FunctionContext& given, std::span<const Vector> arguments, size_t row) {
        return generate_detail::deduce(SetFunction, given, arguments, row);
      });
}

}  // namespace winnow
