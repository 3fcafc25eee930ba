#include <cmath>

#include "core/types/number.h"
#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

[[noreturn]] void throw_division_by_zero() {
  throw Error(sqlstate::kDivisionByZero, "division by zero");
}

// Integers of every width are computed in 64 bits, and then held to the result's range.

int64_t checked(const Call& call, bool overflowed, const int64_t& value) {
  if (overflowed || !fits(value, call.result_type)) {
    throw_out_of_range(call.result_type);
  }
  return value;
}

int64_t add_integers(const Call& call, int64_t left, int64_t right) {
  int64_t sum = 0;
  return checked(call, __builtin_add_overflow(left, right, &sum), sum);
}

int64_t subtract_integers(const Call& call, int64_t left, int64_t right) {
  int64_t difference = 0;
  return checked(call, __builtin_sub_overflow(left, right, &difference), difference);
}

int64_t multiply_integers(const Call& call, int64_t left, int64_t right) {
  int64_t product = 0;
  return checked(call, __builtin_mul_overflow(left, right, &product), product);
}

int64_t negate_integer(const Call& call, int64_t value) {
  return subtract_integers(call, 0, value);
}

int64_t divide_integers(const Call& call, int64_t left, int64_t right) {
  if (right == 0) {
    throw_division_by_zero();
  }
  return right == -1 ? negate_integer(call, left) : left / right;
}

int64_t integer_remainder(int64_t left, int64_t right) {
  if (right == 0) {
    throw_division_by_zero();
  }
  return right == -1 ? 0 : left % right;
}

int64_t integer_abs(const Call& call, int64_t value) {
  return value < 0 ? negate_integer(call, value) : value;
}

// A double may be infinite or zero, but may not become so by overflow or underflow.

double checked(double result, double left, double right, bool may_be_zero) {
  if (std::isinf(result) && !std::isinf(left) && !std::isinf(right)) {
    throw Error(sqlstate::kNumericValueOutOfRange, "value out of range: overflow");
  }
  if (result == 0 && !may_be_zero) {
    throw Error(sqlstate::kNumericValueOutOfRange, "value out of range: underflow");
  }
  return result;
}

double add_doubles(double left, double right) {
  return checked(left + right, left, right, true);
}

double subtract_doubles(double left, double right) {
  return checked(left - right, left, right, true);
}

double multiply_doubles(double left, double right) {
  return checked(left * right, left, right, left == 0 || right == 0);
}

double divide_doubles(double left, double right) {
  if (right == 0 && !std::isnan(left)) {
    throw_division_by_zero();
  }
  return checked(left / right, left, right, left == 0 || std::isinf(right));
}

template <typename Operation, typename... Operands>
auto operate(Operands... operands) {
  return Operation()(operands...);
}

template <double (*Operation)(double)>
double on_double(double value) {
  return Operation(value);
}

Decimal decimal_abs(const Decimal& value) {
  return value.unscaled < 0 ? -value : value;
}

Decimal round_to_digits(const Decimal& value, int64_t digits) {
  return value.round(digits);
}

Decimal round_to_whole(const Decimal& value) {
  return value.round(0);
}

Decimal decimal_floor(const Decimal& value) {
  const Decimal nearest = value.round(0);
  return compare(nearest, value) > 0 ? nearest - Decimal{1, 0} : nearest;
}

Decimal decimal_ceiling(const Decimal& value) {
  return -decimal_floor(-value);
}

Vector unchanged(const Call& call) {
  return call.arguments.front();
}

}  // namespace

void add_arithmetic(FunctionList& table) {
  const auto unary = [&](std::string_view name, Type type, Kernel kernel) {
    table.functions.push_back({name, {type}, type, kernel});
  };
  const auto binary = [&](std::string_view name, Type type, Kernel kernel) {
    table.functions.push_back({name, {type, type}, type, kernel});
  };

  for (const Type type : {kSmallInt, kInteger, kBigInt}) {
    binary("+", type, vectorize<add_integers>);
    binary("-", type, vectorize<subtract_integers>);
    binary("*", type, vectorize<multiply_integers>);
    binary("/", type, vectorize<divide_integers>);
    binary("%", type, vectorize<integer_remainder>);
    unary("+", type, unchanged);
    unary("-", type, vectorize<negate_integer>);
    unary("abs", type, vectorize<integer_abs>);
  }

  binary("+", kNumeric, vectorize<operate<std::plus<>, Decimal, Decimal>>);
  binary("-", kNumeric, vectorize<operate<std::minus<>, Decimal, Decimal>>);
  binary("*", kNumeric, vectorize<operate<std::multiplies<>, Decimal, Decimal>>);
  binary("/", kNumeric, vectorize<operate<std::divides<>, Decimal, Decimal>>);
  binary("%", kNumeric, vectorize<operate<std::modulus<>, Decimal, Decimal>>);
  unary("+", kNumeric, unchanged);
  unary("-", kNumeric, vectorize<operate<std::negate<>, Decimal>>);
  unary("abs", kNumeric, vectorize<decimal_abs>);
  unary("round", kNumeric, vectorize<round_to_whole>);
  unary("floor", kNumeric, vectorize<decimal_floor>);
  table.functions.push_back({"round", {kNumeric, kInteger}, kNumeric, vectorize<round_to_digits>});

  binary("+", kDouble, vectorize<add_doubles>);
  binary("-", kDouble, vectorize<subtract_doubles>);
  binary("*", kDouble, vectorize<multiply_doubles>);
  binary("/", kDouble, vectorize<divide_doubles>);
  unary("+", kDouble, unchanged);
  unary("-", kDouble, vectorize<operate<std::negate<>, double>>);
  unary("abs", kDouble, vectorize<on_double<fabs>>);
  unary("round", kDouble, vectorize<on_double<rint>>);
  unary("floor", kDouble, vectorize<on_double<floor>>);

  for (const std::string_view name : {"ceil", "ceiling"}) {
    unary(name, kNumeric, vectorize<decimal_ceiling>);
    unary(name, kDouble, vectorize<on_double<ceil>>);
  }
}

}  // namespace winnow
