#include <algorithm>
#include <cmath>
#include <limits>

#include "core/time/text_cursor.h"
#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// A template for to_char, such as 'FM999,990.00'.
class NumberPattern {
 public:
  using Source = std::string_view;

  explicit NumberPattern(std::string_view text) {
    for (TextCursor cursor(text); !cursor.at_end();) {
      read_part(cursor);
    }
    point_ = std::min(places_.find('.'), places_.size());
    if (std::ranges::count(places_, '.') > 1 || std::ranges::count_if(parts_, [](const Part& part) {
                                                  return part.kind >= Kind::kSign;
                                                }) > 1) {
      throw Error(sqlstate::kSyntaxError, "a pattern may have only one point and one sign");
    }
  }

  size_t fraction_digits() const { return places_.size() - std::min(point_ + 1, places_.size()); }

  /// `number` is plain decimal text, rounded to no more than fraction_digits().
  std::string format(std::string_view number) const {
    const bool is_negative = number.starts_with('-');
    const std::string shown = fill_places(number.substr(is_negative ? 1 : 0));
    const size_t first_shown = shown.find_first_not_of(' ');
    const std::string_view blank = is_unpadded_ ? "" : " ";
    const auto [before, after] = signs(is_negative);

    std::string text;
    size_t place = 0;
    for (const Part& part : parts_) {
      if (part.kind == Kind::kPlace) {
        text += place == first_shown ? before : "";
        if (place < shown.size()) {
          text += shown[place] == ' ' ? blank : std::string_view(shown).substr(place, 1);
        }
        text += ++place == shown.size() ? after : "";
      } else if (part.kind == Kind::kComma) {
        const bool follows_digit =
            place > first_shown && place <= shown.size() && shown[place - 1] != '.';
        text += follows_digit ? "," : blank;
      } else if (part.kind == Kind::kMinus) {
        text += is_negative ? "-" : blank;
      } else {
        text += part.literal;
      }
    }
    return text;
  }

 private:
  enum class Kind : uint8_t { kLiteral, kPlace, kComma, kSign, kMinus, kBrackets };

  struct Part {
    Kind kind = Kind::kLiteral;
    std::string_view literal = {};
  };

  void read_part(TextCursor& text) {
    for (const std::string_view word :
         {"EEEE", "PL", "RN", "SG", "SP", "TH", "B", "C", "V", "\\"}) {
      if (text.take_ignoring_case(word)) {
        throw not_supported(fmt::format("{} in a pattern for numbers", word));
      }
    }
    if (text.peek() == '0' || text.peek() == '9') {
      add_place(text.take_count(1).front());
    } else if (text.take('.') || text.take_ignoring_case("D")) {
      add_place('.');
    } else if (text.take(',') || text.take_ignoring_case("G")) {
      parts_.push_back({Kind::kComma});
    } else if (text.take_ignoring_case("FM")) {
      is_unpadded_ = true;
    } else if (text.take_ignoring_case("S")) {
      add_sign(Kind::kSign);
    } else if (text.take_ignoring_case("MI")) {
      add_sign(Kind::kMinus);
    } else if (text.take_ignoring_case("PR")) {
      add_sign(Kind::kBrackets);
    } else if (text.take_ignoring_case("L")) {
      parts_.push_back({Kind::kLiteral, " "});  // The C locale has no currency.
    } else if (text.take('"')) {
      parts_.push_back({Kind::kLiteral, text.take_while([](char c) { return c != '"'; })});
      text.take('"');
    } else {
      parts_.push_back({Kind::kLiteral, text.take_count(1)});
    }
  }

  void add_place(char place) {
    if (sign_ && sign_ != Kind::kMinus && sign_follows_) {
      throw not_supported("a sign among the digits of a pattern");
    }
    places_ += place;
    parts_.push_back({Kind::kPlace});
  }

  void add_sign(Kind kind) {
    sign_ = kind;
    sign_follows_ = kind == Kind::kBrackets || !places_.empty();
    parts_.push_back({kind});
  }

  /// What goes right before the number, and right after it.
  std::pair<std::string_view, std::string_view> signs(bool is_negative) const {
    const std::string_view blank = is_unpadded_ ? "" : " ";
    const std::string_view none;
    if (sign_ == Kind::kSign) {
      const std::string_view sign = is_negative ? "-" : "+";
      return sign_follows_ ? std::pair(none, sign) : std::pair(sign, none);
    }
    if (sign_ == Kind::kBrackets) {
      return {is_negative ? "<" : blank, is_negative ? ">" : blank};
    }
    if (sign_ == Kind::kMinus) {
      return {none, none};
    }
    return {is_negative ? "-" : blank, none};
  }

  /// A character for each place, with blanks before the number. Places at the end may go unused.
  std::string fill_places(std::string_view digits) const {
    const size_t whole_digits = std::min(digits.find('.'), digits.size());
    if (whole_digits > point_) {
      std::string overflow =
          places_.substr(0, point_ + std::max<size_t>(digits.size() - whole_digits, 1));
      std::ranges::replace_if(overflow, is_digit, '#');
      return overflow;
    }
    const size_t padding = point_ - whole_digits;
    const size_t first_zero = places_.find('0');
    std::string shown(std::min(first_zero, padding), ' ');
    shown.append(padding - shown.size(), '0').append(digits);

    while (is_unpadded_ && shown.size() > point_ && shown.back() == '0' &&
           places_.find('0', shown.size() - 1) == std::string::npos) {
      shown.pop_back();
    }
    if (digits.starts_with("0.") && first_zero > point_ && shown.back() != '.') {
      shown[point_ - 1] = ' ';
    }
    return shown;
  }

  std::vector<Part> parts_;
  std::string places_;  ///< The 9s, the 0s and the point.
  size_t point_ = 0;    ///< Its position in `places_`, or else their end.
  bool is_unpadded_ = false;
  std::optional<Kind> sign_;
  bool sign_follows_ = false;
};

std::string decimal_to_char(const Decimal& value, const NumberPattern& pattern) {
  const auto digits = static_cast<int64_t>(pattern.fraction_digits());
  const int64_t kept = std::clamp<int64_t>(value.scale, 0, digits);
  std::string text;
  value.round(kept).format(text);
  text += kept == 0 && digits > 0 ? "." : "";
  return pattern.format(text.append(digits - kept, '0'));
}

std::string integer_to_char(int64_t value, const NumberPattern& pattern) {
  return decimal_to_char({value, 0}, pattern);
}

/// Shows no more digits than the type is sure of.
std::string float_to_char(const Call& call, double value, const NumberPattern& pattern) {
  if (!std::isfinite(value)) {
    throw not_supported("to_char of NaN or infinity");
  }
  const size_t reliable = call.arguments[0].type() == kReal ? std::numeric_limits<float>::digits10
                                                            : std::numeric_limits<double>::digits10;
  const size_t whole = std::min(fmt::formatted_size("{:.0f}", std::abs(value)), reliable);
  return pattern.format(
      fmt::format("{:.{}f}", value, std::min(pattern.fraction_digits(), reliable - whole)));
}

}  // namespace

void add_number_patterns(FunctionList& table) {
  table.begin_topic("Arithmetic");
  table.define("to_char", "Writes it by a pattern such as `FM999,990.00`.")
      .scalar({kInteger, kText}, kText, vectorize<integer_to_char>)
      .scalar({kBigInt, kText}, kText, vectorize<integer_to_char>)
      .scalar({kNumeric, kText}, kText, vectorize<decimal_to_char>)
      .scalar({kReal, kText}, kText, vectorize<float_to_char>)
      .scalar({kDouble, kText}, kText, vectorize<float_to_char>);
}

}  // namespace winnow
