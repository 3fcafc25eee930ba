#include <algorithm>
#include <cmath>

#include <boost/multiprecision/cpp_int.hpp>

#include "functions/aggregate/accumulate.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// Whether the rows are all that there are, or a sample, which has one degree of freedom less.
enum class Of : uint8_t { kPopulation = 0, kSample = 1 };

// Doubles are summed by the method of Youngs and Cramer, step for step as PostgreSQL does it.

/// Of one variable.
struct Spread {
  double count = 0;
  double sum = 0;
  double squares = 0;  ///< Of the differences from the mean.

  void add(double value) {
    const double gap = advance(value);
    set_squares(count > 1 ? squares + gap * gap / (count * (count - 1)) : 0);
  }

  void merge(const Spread& other) {
    if (count == 0 || other.count == 0) {
      *this = count == 0 ? other : *this;
      return;
    }
    const double gap = mean() - other.mean();
    const double added = count * other.count * gap * gap / (count + other.count);
    count += other.count;
    add_to_sum(other.sum);
    set_squares(squares + other.squares + added);
  }

  /// Counts a value. Returns its distance from the new mean, times the count.
  double advance(double value) {
    ++count;
    add_to_sum(value);
    return value * count - sum;
  }

  void set_squares(double value) {
    require_no_overflow(std::isinf(value) && std::isfinite(sum));
    squares = std::isfinite(sum) ? value : std::nan("");
  }

  double mean() const { return sum / count; }

 private:
  static void require_no_overflow(bool overflowed) {
    if (overflowed) {
      throw Error(sqlstate::kNumericValueOutOfRange, "value out of range: overflow");
    }
  }

  void add_to_sum(double value) {
    require_no_overflow(std::isinf(sum + value) && std::isfinite(sum) && std::isfinite(value));
    sum += value;
  }
};

struct Regression {
  Spread x;
  Spread y;
  double products = 0;  ///< Of the differences from the two means.

  void add(double y_value, double x_value) {
    const double x_gap = x.advance(x_value);
    const double y_gap = y.advance(y_value);
    const double scale = x.count > 1 ? 1 / (x.count * (x.count - 1)) : 0;
    x.set_squares(x.squares + x_gap * x_gap * scale);
    y.set_squares(y.squares + y_gap * y_gap * scale);
    products += x_gap * y_gap * scale;
  }

  void merge(const Regression& other) {
    products += other.products;
    if (x.count > 0 && other.x.count > 0) {
      products += x.count * other.x.count * (x.mean() - other.x.mean()) *
                  (y.mean() - other.y.mean()) / (x.count + other.x.count);
    }
    x.merge(other.x);
    y.merge(other.y);
  }
};

std::optional<double> only_if(bool is_defined, double value) {
  return is_defined ? std::optional(value) : std::nullopt;
}

template <Of Whole, bool IsRoot>
std::optional<double> double_variance(const Spread& spread) {
  const double freedom = spread.count - static_cast<int>(Whole);
  const double variance = spread.squares / freedom;
  return only_if(freedom > 0, IsRoot ? std::sqrt(variance) : variance);
}

template <Of Whole>
std::optional<double> covariance(const Regression& pairs) {
  const double freedom = pairs.x.count - static_cast<int>(Whole);
  return only_if(freedom > 0, pairs.products / freedom);
}

std::optional<double> correlation(const Regression& pairs) {
  return only_if(pairs.x.squares != 0 && pairs.y.squares != 0,
                 pairs.products / std::sqrt(pairs.x.squares * pairs.y.squares));
}

std::optional<double> determination(const Regression& pairs) {
  const double ratio = pairs.products * pairs.products / (pairs.x.squares * pairs.y.squares);
  return only_if(pairs.x.squares != 0, pairs.y.squares == 0 ? 1 : ratio);
}

std::optional<double> slope(const Regression& pairs) {
  return only_if(pairs.x.squares != 0, pairs.products / pairs.x.squares);
}

std::optional<double> intercept(const Regression& pairs) {
  return only_if(pairs.x.squares != 0,
                 (pairs.y.sum - pairs.x.sum * pairs.products / pairs.x.squares) / pairs.x.count);
}

struct PairCount {
  int64_t count = 0;

  void add(double /*y*/, double /*x*/) { ++count; }
  void merge(const PairCount& other) { count += other.count; }
  static int64_t result(const PairCount& pairs) { return pairs.count; }
};

template <Spread Regression::* Variable>
std::optional<double> mean_of(const Regression& pairs) {
  return only_if(pairs.x.count > 0, (pairs.*Variable).mean());
}

template <Spread Regression::* Variable>
std::optional<double> squares_of(const Regression& pairs) {
  return only_if(pairs.x.count > 0, (pairs.*Variable).squares);
}

std::optional<double> products_of(const Regression& pairs) {
  return only_if(pairs.x.count > 0, pairs.products);
}

// Integers and numerics are summed exactly. Their squares need more digits than a numeric has.

using Wide = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                           boost::multiprecision::et_off>;

Wide power_of_ten(int exponent) {
  return boost::multiprecision::pow(Wide(10), static_cast<unsigned>(exponent));
}

/// The power of a positive number's first digit in base 10,000, and that digit.
std::pair<int, int> leading_digit(const Wide& unscaled, int scale) {
  std::string digits = unscaled.str();
  const int exponent = static_cast<int>(digits.size()) - 1 - scale;
  digits.resize((exponent & 3) + 1, '0');
  return {exponent >> 2, std::stoi(digits)};
}

class ExactSpread {
 public:
  void add(Cell cell) {
    if (cell.is_null()) {
      return;
    }
    const Decimal value =
        cell.type() == kNumeric ? cell.as<Decimal>() : Decimal{cell.as<int64_t>(), 0};
    widen_to(value.scale);
    const Wide unscaled = value.scale == scale_
                              ? value.unscaled
                              : value.unscaled * power_of_ten(scale_ - value.scale);
    ++count_;
    sum_ += unscaled;
    squares_ += unscaled * unscaled;
  }

  void merge(ExactSpread other) {
    widen_to(other.scale_);
    other.widen_to(scale_);
    count_ += other.count_;
    sum_ += other.sum_;
    squares_ += other.squares_;
  }

  size_t heap_bytes() const { return 2 * squares_.backend().size() * sizeof(uint64_t); }

  /// At the scale that PostgreSQL's division would choose.
  std::optional<Decimal> variance(Of rows, bool is_root) const {
    constexpr int kMinSignificantDigits = 16;
    const int64_t freedom = count_ - static_cast<int>(rows);
    if (freedom <= 0) {
      return std::nullopt;
    }
    const Wide dividend = count_ * squares_ - sum_ * sum_;
    const Wide divisor = Wide(count_) * freedom;
    if (dividend == 0) {
      return Decimal{0, 0};
    }

    const auto [dividend_weight, dividend_digit] = leading_digit(dividend, 2 * scale_);
    const auto [divisor_weight, divisor_digit] = leading_digit(divisor, 0);
    const int weight = dividend_weight - divisor_weight - (dividend_digit <= divisor_digit ? 1 : 0);
    const int scale = std::max(kMinSignificantDigits - 4 * weight, 2 * scale_);

    // Each is made twice too large, and then halved so that it rounds to the nearest.
    Wide result = (2 * dividend * power_of_ten(scale - 2 * scale_) / divisor + 1) / 2;
    if (is_root) {
      result = (sqrt(4 * result * power_of_ten(scale)) + 1) / 2;
    }
    return Decimal::parse(fmt::format("{}e{}", result.str(), -scale));
  }

 private:
  void widen_to(int32_t scale) {
    if (scale > scale_) {
      const Wide factor = power_of_ten(scale - std::exchange(scale_, scale));
      sum_ *= factor;
      squares_ *= factor * factor;
    }
  }

  int64_t count_ = 0;
  int32_t scale_ = 0;  ///< Of the sum. The squares have twice as many places.
  Wide sum_;
  Wide squares_;
};

template <Of Whole, bool IsRoot>
std::optional<Decimal> exact_variance(const ExactSpread& spread) {
  return spread.variance(Whole, IsRoot);
}

template <Of Whole, bool IsRoot>
void add_variance(FunctionList& entry) {
  for (const Type type : {kSmallInt, kInteger, kBigInt, kNumeric}) {
    entry.aggregate({type}, kNumeric, accumulate<exact_variance<Whole, IsRoot>>);
  }
  for (const Type type : {kReal, kDouble}) {
    entry.aggregate({type}, kDouble, accumulate<double_variance<Whole, IsRoot>>);
  }
}

}  // namespace

void add_statistical_aggregates(FunctionList& table) {
  table.begin_topic("Statistics");
  add_variance<Of::kSample, true>(
      table.define_names({"stddev", "stddev_samp"}, "The standard deviation of a sample."));
  add_variance<Of::kPopulation, true>(
      table.define("stddev_pop", "The standard deviation of a population."));
  add_variance<Of::kSample, false>(
      table.define_names({"variance", "var_samp"}, "The variance of a sample."));
  add_variance<Of::kPopulation, false>(table.define("var_pop", "The variance of a population."));

  const auto of_pairs = [&](std::string_view name, std::string_view summary, auto make) {
    table.define(name, summary).aggregate({kDouble, kDouble}, kDouble, make);
  };
  of_pairs("corr", "The correlation of y and x.", accumulate<correlation>);
  of_pairs("covar_samp", "The covariance of a sample.", accumulate<covariance<Of::kSample>>);
  of_pairs("covar_pop", "The covariance of a population.", accumulate<covariance<Of::kPopulation>>);
  of_pairs("regr_slope", "The slope of the line of least squares.", accumulate<slope>);
  of_pairs("regr_intercept", "Its y where x is 0.", accumulate<intercept>);
  of_pairs("regr_r2", "The square of the correlation.", accumulate<determination>);
  of_pairs("regr_avgx", "The mean of x.", accumulate<mean_of<&Regression::x>>);
  of_pairs("regr_avgy", "The mean of y.", accumulate<mean_of<&Regression::y>>);
  of_pairs("regr_sxx", "The sum of squares of x about its mean.",
           accumulate<squares_of<&Regression::x>>);
  of_pairs("regr_syy", "The same of y.", accumulate<squares_of<&Regression::y>>);
  of_pairs("regr_sxy", "The sum of products about the means.", accumulate<products_of>);
  table.define("regr_count", "The number of pairs that have no NULL.")
      .aggregate({kDouble, kDouble}, kBigInt, accumulate<PairCount::result>);
}

}  // namespace winnow
