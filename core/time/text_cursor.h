#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/text.h"

namespace winnow {

/// Reads text from left to right, for the readers of dates, times and intervals.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  /// NUL past the end.
  char peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  std::string_view take_count(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool take(char expected) {
    const bool found = rest_.starts_with(expected);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  bool take_ignoring_case(std::string_view expected) {
    const bool found = equals_ignoring_case(rest_.substr(0, expected.size()), expected);
    rest_.remove_prefix(found ? expected.size() : 0);
    return found;
  }

  template <typename Predicate>
  std::string_view take_while(Predicate matches, size_t most = std::string_view::npos) {
    size_t count = 0;
    while (count < std::min(most, rest_.size()) && matches(rest_[count])) {
      ++count;
    }
    return take_count(count);
  }

  std::string_view take_digits(size_t most = std::string_view::npos) {
    return take_while([](char c) { return is_digit(c); }, most);
  }

  /// Takes a plus or a minus if there is one, and gives 1 or -1.
  int64_t take_sign() { return !take('+') && take('-') ? -1 : 1; }

  /// Takes a point and its digits, if there is one.
  double take_fraction() {
    constexpr size_t kExactInDouble = 15;
    double numerator = 0;
    double denominator = 1;
    for (const char digit : take('.') ? take_digits().substr(0, kExactInDouble) : "") {
      numerator = numerator * 10 + (digit - '0');
      denominator *= 10;
    }
    return numerator / denominator;
  }

 private:
  std::string_view rest_;
};

/// A space, or a mark of punctuation.
constexpr bool is_separator(char c) {
  return is_space(c) || (c > ' ' && c <= '~' && !is_letter(c) && !is_digit(c));
}

/// Up to the eighteenth.
constexpr int64_t power_of_ten(size_t exponent) {
  int64_t power = 1;
  for (; exponent > 0; --exponent) {
    power *= 10;
  }
  return power;
}

/// The number that `digits` spell, or one too large for any field of a date if they spell more.
constexpr int64_t field_value(std::string_view digits) {
  constexpr int64_t kTooLarge = int64_t{1} << 31;
  int64_t value = 0;
  for (const char digit : digits) {
    value = std::min(value * 10 + (digit - '0'), kTooLarge);
  }
  return value;
}

}  // namespace winnow
