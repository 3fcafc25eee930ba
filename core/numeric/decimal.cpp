#include "core/numeric/decimal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/format.h>

#include "core/error.h"
#include "core/limits.h"
#include "core/numeric/number.h"
#include "core/text.h"

namespace winnow {
namespace {

/// Intermediate results are exact, whatever their size.
using Wide = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                           boost::multiprecision::et_off>;

/// Of ten.
constexpr auto kPowers = [] {
  std::array<Int128, limits::kMaxNumericDigits + 1> powers{1};
  for (size_t exponent = 1; exponent < powers.size(); ++exponent) {
    powers[exponent] = powers[exponent - 1] * 10;
  }
  return powers;
}();

constexpr Int128 kDigitLimit = kPowers.back();
constexpr double kDigitsPerBit = std::numbers::ln2 / std::numbers::ln10;

[[noreturn]] void throw_overflow() {
  throw Error(sqlstate::kNumericValueOutOfRange, "value overflows numeric format")
      .with_hint(fmt::format("A numeric holds {} significant digits.", limits::kMaxNumericDigits));
}

Wide power_of_ten(int64_t exponent) {
  return boost::multiprecision::pow(Wide(10), static_cast<unsigned>(exponent));
}

/// `value` in units of 10^-`scale`, which is no smaller than its own scale.
Wide widen(const Decimal& value, int64_t scale) {
  return Wide(value.unscaled) * power_of_ten(scale - value.scale);
}

/// The same without allocating, if it has no more digits than a numeric holds.
std::optional<Int128> try_widen(Decimal value, int64_t scale) {
  const int64_t added = scale - value.scale;
  if (added <= 0 || value.unscaled == 0) {
    return value.unscaled;
  }
  if (added >= limits::kMaxNumericDigits) {
    return std::nullopt;
  }
  const Int128 limit = kPowers[limits::kMaxNumericDigits - added];
  return value.unscaled < limit && value.unscaled > -limit
             ? std::optional(value.unscaled * kPowers[added])
             : std::nullopt;
}

bool is_small(Int128 value) {
  return value == static_cast<int64_t>(value);
}

/// How many more digits it has than a numeric holds, or up to two fewer than that.
int64_t least_excess_digits(const Wide& unscaled) {
  if (unscaled == 0) {
    return 0;
  }
  const auto digits = static_cast<int64_t>(static_cast<double>(msb(abs(unscaled))) * kDigitsPerBit);
  return std::max<int64_t>(0, digits - limits::kMaxNumericDigits);
}

Decimal narrow(Wide unscaled, int64_t scale) {
  if (std::abs(scale) > limits::kMaxNumericScale) {
    throw_overflow();
  }
  if (scale < 0) {
    unscaled *= power_of_ten(-scale);
    scale = 0;
  }
  while (abs(unscaled) >= kDigitLimit) {
    const int64_t zeros = std::max<int64_t>(1, least_excess_digits(unscaled));
    const Wide unit = power_of_ten(zeros);
    if (scale > 0 || unscaled % unit != 0 || scale - zeros < -limits::kMaxNumericScale) {
      throw_overflow();
    }
    unscaled /= unit;
    scale -= zeros;
  }
  return {unscaled.convert_to<Int128>(), static_cast<int32_t>(scale)};
}

Wide divide_rounding(const Wide& dividend, const Wide& divisor) {
  const Wide magnitude = (2 * abs(dividend) + abs(divisor)) / (2 * abs(divisor));
  return (dividend < 0) == (divisor < 0) ? magnitude : -magnitude;
}

/// For the results of arithmetic, which give up their last decimals to fit.
Decimal narrow_rounding(const Wide& unscaled, int64_t scale) {
  int64_t dropped = std::clamp<int64_t>(scale, 0, least_excess_digits(unscaled));
  Wide rounded = dropped > 0 ? divide_rounding(unscaled, power_of_ten(dropped)) : unscaled;
  while (abs(rounded) >= kDigitLimit && dropped < scale) {
    rounded = divide_rounding(unscaled, power_of_ten(++dropped));
  }
  return narrow(rounded, scale - dropped);
}

std::string digits_of(const Decimal& value) {
  return fmt::to_string(value.unscaled < 0 ? -value.unscaled : value.unscaled);
}

/// The first digit of a number in base 10,000, and that digit's power.
struct LeadingDigit {
  int weight = 0;
  int digit = 0;
};

LeadingDigit leading_digit(const Decimal& value) {
  if (value.unscaled == 0) {
    return {};
  }
  const Int128 magnitude = value.unscaled < 0 ? -value.unscaled : value.unscaled;
  const auto count =
      static_cast<int>(std::ranges::upper_bound(kPowers, magnitude) - kPowers.begin());
  const int exponent = count - 1 - value.scale;
  const int surplus = count - ((exponent & 3) + 1);
  const Int128 digit = surplus < 0 ? magnitude * kPowers[-surplus] : magnitude / kPowers[surplus];
  return {exponent >> 2, static_cast<int>(digit)};
}

int quotient_scale(const Decimal& left, const Decimal& right) {
  constexpr int kMinSignificantDigits = 16;
  const LeadingDigit dividend = leading_digit(left);
  const LeadingDigit divisor = leading_digit(right);
  const int weight = dividend.weight - divisor.weight - (dividend.digit <= divisor.digit ? 1 : 0);
  return std::clamp(std::max({kMinSignificantDigits - 4 * weight, left.scale, right.scale}), 0,
                    limits::kMaxNumericScale);
}

void require_nonzero(const Decimal& divisor) {
  if (divisor.unscaled == 0) {
    throw Error(sqlstate::kDivisionByZero, "division by zero");
  }
}

bool is_special(std::string_view text) {
  return equals_ignoring_case(text, "nan") || equals_ignoring_case(text, "inf") ||
         equals_ignoring_case(text, "infinity");
}

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  text = trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  if (is_special(text)) {
    throw not_supported("NaN or infinity as a numeric");
  }

  int64_t scale = 0;
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::optional<int64_t> exponent = try_parse_integer(text.substr(mark + 1));
    if (!exponent || !fits(*exponent, kInteger)) {
      return std::nullopt;
    }
    scale = -*exponent;
    text = text.substr(0, mark);
  }

  std::string digits(text);
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    scale += static_cast<int64_t>(digits.size() - point);
  }
  if (digits.empty() || !std::ranges::all_of(digits, is_digit)) {
    return std::nullopt;
  }
  // Boost would take a leading zero for octal.
  digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
  if (digits.size() > limits::kMaxNumericScale) {
    throw_overflow();
  }
  const Wide magnitude(digits);
  return narrow(negative ? -magnitude : magnitude, scale);
}

Decimal Decimal::from_double(double value) {
  return parse(fmt::format("{:.15g}", value)).value();
}

void Decimal::format(std::string& out) const {
  std::string digits = digits_of(*this);
  if (scale < 0) {
    digits.append(-scale, '0');
  } else if (scale > 0) {
    digits.insert(0, std::max<int64_t>(0, scale + 1 - std::ssize(digits)), '0');
    digits.insert(digits.size() - scale, 1, '.');
  }
  if (unscaled < 0) {
    out += '-';
  }
  out += digits;
}

double Decimal::to_double() const {
  // Where both operands are exact, so is the rounding of their quotient.
  constexpr int64_t kLargestExact = int64_t{1} << std::numeric_limits<double>::digits;
  if (const auto divisor = try_widen({1, 0}, scale);
      scale >= 0 && divisor && *divisor <= kLargestExact && unscaled <= kLargestExact &&
      unscaled >= -kLargestExact) {
    return static_cast<double>(static_cast<int64_t>(unscaled)) /
           static_cast<double>(static_cast<int64_t>(*divisor));
  }
  return parse_double(fmt::format("{}e{}", unscaled, -scale));
}

std::optional<int64_t> Decimal::to_int64() const {
  const Decimal whole = scale > 0 ? round(0) : *this;
  if (whole.scale != 0 || whole.unscaled != static_cast<int64_t>(whole.unscaled)) {
    return std::nullopt;
  }
  return static_cast<int64_t>(whole.unscaled);
}

Decimal Decimal::round(int64_t digits) const {
  digits = std::clamp<int64_t>(digits, -limits::kMaxNumericScale, limits::kMaxNumericScale);
  if (digits == scale && scale >= 0) {
    return *this;
  }
  if (digits >= scale) {
    return narrow(widen(*this, digits), digits);
  }
  if (const auto unit = try_widen({1, 0}, scale - digits); unit && digits >= 0) {
    return {(unscaled + (unscaled < 0 ? -*unit : *unit) / 2) / *unit, static_cast<int32_t>(digits)};
  }
  return narrow(divide_rounding(unscaled, power_of_ten(scale - digits)), digits);
}

Decimal Decimal::normalized() const {
  if (unscaled == 0) {
    return {0, 0};
  }
  const auto strip_zeros = [](auto digits, int32_t places) {
    for (; digits % 10 == 0; digits /= 10) {
      --places;
    }
    return Decimal{digits, places};
  };
  // A division of 128 bits is a call into the runtime.
  return is_small(unscaled) ? strip_zeros(static_cast<int64_t>(unscaled), scale)
                            : strip_zeros(unscaled, scale);
}

int compare(const Decimal& left, const Decimal& right) {
  const int32_t scale = std::max(left.scale, right.scale);
  if (const auto a = try_widen(left, scale), b = try_widen(right, scale); a && b) {
    return static_cast<int>(*a > *b) - static_cast<int>(*a < *b);
  }
  return widen(left, scale).compare(widen(right, scale));
}

Decimal operator+(const Decimal& left, const Decimal& right) {
  const int32_t scale = std::max(left.scale, right.scale);
  if (const auto a = try_widen(left, scale), b = try_widen(right, scale);
      scale >= 0 && a && b && is_small(*a) && is_small(*b)) {
    return {*a + *b, scale};
  }
  return narrow_rounding(widen(left, scale) + widen(right, scale), scale);
}

Decimal operator-(const Decimal& left, const Decimal& right) {
  return left + -right;
}

Decimal operator-(const Decimal& value) {
  return {-value.unscaled, value.scale};
}

Decimal operator*(const Decimal& left, const Decimal& right) {
  if (is_small(left.unscaled) && is_small(right.unscaled) && left.scale >= 0 && right.scale >= 0 &&
      left.scale + right.scale <= limits::kMaxNumericScale) {
    return {left.unscaled * right.unscaled, left.scale + right.scale};
  }
  const int32_t left_scale = std::max(left.scale, 0);
  const int32_t right_scale = std::max(right.scale, 0);
  return narrow_rounding(widen(left, left_scale) * widen(right, right_scale),
                         left_scale + right_scale);
}

Decimal operator/(const Decimal& left, const Decimal& right) {
  require_nonzero(right);
  const int32_t common = std::max(left.scale, right.scale);
  const int scale = quotient_scale(left, right);
  if (const auto a = try_widen(left, scale + right.scale); a && scale + right.scale >= left.scale) {
    const Int128 half = (*a < 0) == (right.unscaled < 0) ? right.unscaled / 2 : -right.unscaled / 2;
    return {(*a + half) / right.unscaled, scale};
  }
  return narrow_rounding(divide_rounding(widen(left, common + scale), widen(right, common)), scale);
}

Decimal operator%(const Decimal& left, const Decimal& right) {
  require_nonzero(right);
  const int32_t scale = std::max(left.scale, right.scale);
  if (const auto a = try_widen(left, scale), b = try_widen(right, scale); scale >= 0 && a && b) {
    return {*a % *b, scale};
  }
  return narrow(widen(left, scale) % widen(right, scale), scale);
}

}  // namespace winnow
