#include "core/types/timestamp.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <variant>

#include "core/error.h"
#include "core/text.h"
#include "core/types/number.h"

namespace winnow {
namespace {

/// A day of the proleptic Gregorian calendar, in which the year 0 is 1 BC. std::chrono's calendar
/// ends at the year 32767, short of PostgreSQL's.
struct CivilDay {
  int64_t year;
  int64_t month;
  int64_t day;
};

constexpr int64_t kDaysPer400Years = 146'097;
constexpr int64_t kDaysFromYearZeroTo1970 = 719'468;  // Counted from 1 March.
constexpr int64_t kLastYear = 294'000;

constexpr int64_t floor_divide(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

// Both conversions begin the year in March, so that a leap day is its last.
constexpr int64_t days_before_year(int64_t year) {
  return year * 365 + floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
}

constexpr int64_t days_before_month(int64_t months_since_march) {
  return (153 * months_since_march + 2) / 5;
}

constexpr int64_t to_days(const CivilDay& civil) {
  return days_before_year(civil.year - (civil.month <= 2 ? 1 : 0)) +
         days_before_month((civil.month + 9) % 12) + civil.day - 1 - kDaysFromYearZeroTo1970;
}

CivilDay from_days(int64_t days) {
  days += kDaysFromYearZeroTo1970;
  int64_t year = floor_divide(days * 400, kDaysPer400Years) + 1;
  while (days_before_year(year) > days) {
    --year;
  }
  const int64_t day_of_year = days - days_before_year(year);
  const int64_t months_since_march = (5 * day_of_year + 2) / 153;
  const int64_t month = (months_since_march + 2) % 12 + 1;
  return {year + (month <= 2 ? 1 : 0), month,
          day_of_year - days_before_month(months_since_march) + 1};
}

bool exists(const CivilDay& civil) {
  constexpr std::array<int64_t, 12> kDays = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (civil.month < 1 || civil.month > 12 || civil.day < 1) {
    return false;
  }
  const bool leap = civil.year % 4 == 0 && (civil.year % 100 != 0 || civil.year % 400 == 0);
  return civil.day <= kDays[civil.month - 1] + (leap && civil.month == 2 ? 1 : 0);
}

constexpr int64_t kFirstMicros = to_days({-4713, 11, 24}) * kMicrosPerDay;
constexpr int64_t kEndMicros = to_days({kLastYear + 1, 1, 1}) * kMicrosPerDay;

/// Reads a time from left to right. The first fault is kept, and later steps do no harm.
class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : text_(trim(text)) {}

  std::variant<WrittenTime, SqlState> read() {
    if (!next_is_digit()) {
      return read_word();
    }
    CivilDay civil = read_date();
    const bool before_christ = take_suffix("BC");
    require(civil.year > 0 && civil.year <= kLastYear, sqlstate::kDatetimeFieldOverflow);
    civil.year = before_christ ? 1 - civil.year : civil.year;

    const bool marked = take('T') || take('t');
    text_ = trim(text_);
    const int64_t time_of_day = marked || next_is_digit() ? read_time_of_day() : 0;
    require(exists(civil) && civil.year >= -4713, sqlstate::kDatetimeFieldOverflow);
    if (fault_) {
      return *fault_;
    }

    WrittenTime time{to_days(civil) * kMicrosPerDay + time_of_day, std::nullopt};
    time.offset_seconds = read_zone(time.local_micros);
    require(time.local_micros >= kFirstMicros && time.local_micros < kEndMicros,
            sqlstate::kDatetimeFieldOverflow);
    if (fault_) {
      return *fault_;
    }
    return time;
  }

 private:
  std::variant<WrittenTime, SqlState> read_word() const {
    if (equals_ignoring_case(text_, "infinity")) {
      return WrittenTime{kInfiniteFuture, std::nullopt};
    }
    if (equals_ignoring_case(text_, "-infinity")) {
      return WrittenTime{kInfinitePast, std::nullopt};
    }
    if (equals_ignoring_case(text_, "epoch")) {
      return WrittenTime{0, 0};
    }
    return sqlstate::kInvalidDatetimeFormat;
  }

  CivilDay read_date() {
    const int64_t year = take_number(4, 6);
    const char separator = text_.starts_with('/') ? '/' : '-';
    require(take(separator));
    const int64_t month = take_number(1, 2);
    require(take(separator));
    return {year, month, take_number(1, 2)};
  }

  int64_t read_time_of_day() {
    const int64_t hour = take_number(1, 2);
    require(take(':'));
    const int64_t minute = take_number(1, 2);
    int64_t second = 0;
    int64_t fraction = 0;
    if (take(':')) {
      second = take_number(1, 2);
      fraction = take('.') ? read_fraction() : 0;
    }
    const int64_t micros = ((hour * 60 + minute) * 60 + second) * kMicrosPerSecond + fraction;
    require(minute < 60 && second <= 60 && micros <= kMicrosPerDay,
            sqlstate::kDatetimeFieldOverflow);
    return micros;
  }

  /// Rounds to microseconds through a double, as PostgreSQL does.
  int64_t read_fraction() {
    constexpr int64_t kExactInDouble = 1'000'000'000'000'000;
    int64_t numerator = 0;
    int64_t denominator = 1;
    for (; next_is_digit(); text_.remove_prefix(1)) {
      if (denominator < kExactInDouble) {
        numerator = numerator * 10 + (text_.front() - '0');
        denominator *= 10;
      }
    }
    return std::llrint(static_cast<double>(numerator) / static_cast<double>(denominator) * 1e6);
  }

  std::optional<int64_t> read_zone(int64_t local_micros) {
    text_ = trim(text_);
    if (text_.empty()) {
      return std::nullopt;
    }
    if (equals_ignoring_case(text_, "Z") || equals_ignoring_case(text_, "UTC") ||
        equals_ignoring_case(text_, "GMT")) {
      return 0;
    }
    if (const bool west = take('-'); west || take('+')) {
      return west ? -read_offset() : read_offset();
    }
    // Abbreviations are refused: CET is a fixed offset to PostgreSQL, and a zone to the database.
    const auto zone =
        text_.find('/') == std::string_view::npos ? std::nullopt : TimeZone::find(text_);
    require(zone.has_value());
    return zone ? zone->offset_at_local_time(floor_divide(local_micros, kMicrosPerSecond)) : 0;
  }

  int64_t read_offset() {
    const size_t length_before = text_.size();
    int64_t hours = take_number(1, 4);
    int64_t minutes = 0;
    int64_t seconds = 0;
    if (length_before - text_.size() > 2) {
      minutes = hours % 100;
      hours /= 100;
    } else if (take(':')) {
      minutes = take_number(1, 2);
      seconds = take(':') ? take_number(1, 2) : 0;
    }
    require(text_.empty());
    require(hours < 16 && minutes < 60 && seconds < 60, sqlstate::kInvalidTimeZoneDisplacement);
    return (hours * 60 + minutes) * 60 + seconds;
  }

  bool next_is_digit() const { return !text_.empty() && is_digit(text_.front()); }

  bool take(char expected) {
    const bool found = text_.starts_with(expected);
    text_.remove_prefix(found ? 1 : 0);
    return found;
  }

  bool take_suffix(std::string_view word) {
    const bool found = text_.size() > word.size() && !is_digit(text_.back()) &&
                       equals_ignoring_case(text_.substr(text_.size() - word.size()), word);
    text_.remove_suffix(found ? word.size() : 0);
    return found;
  }

  int64_t take_number(size_t fewest_digits, size_t most_digits) {
    int64_t value = 0;
    size_t digits = 0;
    for (; digits < most_digits && next_is_digit(); ++digits, text_.remove_prefix(1)) {
      value = value * 10 + (text_.front() - '0');
    }
    require(digits >= fewest_digits && !next_is_digit());
    return value;
  }

  void require(bool condition, const SqlState& fault = sqlstate::kInvalidDatetimeFormat) {
    if (!condition && !fault_) {
      fault_ = fault;
    }
  }

  std::string_view text_;
  std::optional<SqlState> fault_;
};

/// Whether text that TimeReader rejects has the marks of a spelling that PostgreSQL reads.
bool is_other_spelling(std::string_view text) {
  constexpr std::string_view kWords =
      " now today tomorrow yesterday jan feb mar apr may jun jul aug sep oct nov dec january "
      "february "
      "march april june july august september october november december am pm bst cdt cest cet cst "
      "edt eest eet est ist jst mdt msk mst pdt pst ";
  text = trim(text);
  const size_t digits = std::ranges::find_if_not(text, is_digit) - text.begin();
  if (digits == 8 || (digits > 0 && digits < 3 && std::ranges::count(text, '/') == 2)) {
    return true;
  }
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* word = std::find_if(next, text.end(), is_letter);
    next = std::find_if_not(word, text.end(), is_letter);
    if (kWords.find(' ' + to_lower({word, next}) + ' ') != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

void append_padded(int64_t value, size_t width, std::string& out) {
  const size_t start = out.size();
  format_integer(value, out);
  if (const size_t written = out.size() - start; written < width) {
    out.insert(start, width - written, '0');
  }
}

void append_field(char separator, int64_t value, std::string& out) {
  out += separator;
  out += static_cast<char>('0' + value / 10);
  out += static_cast<char>('0' + value % 10);
}

void append_offset(int64_t offset_seconds, std::string& out) {
  const int64_t magnitude = std::abs(offset_seconds);
  out += offset_seconds < 0 ? '-' : '+';
  append_padded(magnitude / 3600, 2, out);
  if (magnitude % 3600 != 0) {
    append_field(':', magnitude / 60 % 60, out);
  }
  if (magnitude % 60 != 0) {
    append_field(':', magnitude % 60, out);
  }
}

}  // namespace

int64_t current_time() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

int64_t require_time_in_range(int64_t micros) {
  if (is_finite_time(micros) && (micros < kFirstMicros || micros >= kEndMicros)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "timestamp out of range");
  }
  return micros;
}

std::optional<WrittenTime> try_parse_time(std::string_view text) {
  const auto outcome = TimeReader(text).read();
  const auto* time = std::get_if<WrittenTime>(&outcome);
  return time ? std::optional(*time) : std::nullopt;
}

int64_t parse_time(std::string_view text, Type type, const TimeZone& zone) {
  const auto outcome = TimeReader(text).read();
  if (const auto* fault = std::get_if<SqlState>(&outcome)) {
    if (*fault == sqlstate::kInvalidDatetimeFormat) {
      throw(is_other_spelling(text)
                ? not_supported("the spelling of the time " + quote_for_message(text))
                : Error(*fault, "invalid input syntax for type {}: {}",
                        type == kTimestamp ? "timestamp" : type.name(), quote_for_message(text)))
          .with_hint("Write the year first, as in 2025-03-04 12:00:00.25+02.");
    }
    throw Error(*fault, "date/time field value out of range: {}", quote_for_message(text));
  }

  const auto& time = std::get<WrittenTime>(outcome);
  if (type == kTimestamp) {
    return time.local_micros;
  }
  return time.offset_seconds
             ? require_time_in_range(time.local_micros - *time.offset_seconds * kMicrosPerSecond)
             : local_to_utc(time.local_micros, zone);
}

void format_time(int64_t micros, Type type, const TimeZone& zone, std::string& out) {
  if (!is_finite_time(micros)) {
    out += micros < 0 ? "-infinity" : "infinity";
    return;
  }
  const int64_t offset_seconds =
      type == kTimestampTz ? zone.offset_at_instant(floor_divide(micros, kMicrosPerSecond)) : 0;
  micros += offset_seconds * kMicrosPerSecond;
  const int64_t days = floor_divide(micros, kMicrosPerDay);
  const int64_t time_of_day = micros - days * kMicrosPerDay;
  const int64_t seconds = time_of_day / kMicrosPerSecond;
  const CivilDay civil = from_days(days);

  append_padded(civil.year > 0 ? civil.year : 1 - civil.year, 4, out);
  append_field('-', civil.month, out);
  append_field('-', civil.day, out);
  append_field(' ', seconds / 3600, out);
  append_field(':', seconds / 60 % 60, out);
  append_field(':', seconds % 60, out);
  if (const int64_t fraction = time_of_day % kMicrosPerSecond; fraction != 0) {
    out += '.';
    append_padded(fraction, 6, out);
    out.erase(out.find_last_not_of('0') + 1);
  }
  if (type == kTimestampTz) {
    append_offset(offset_seconds, out);
  }
  if (civil.year <= 0) {
    out += " BC";
  }
}

int64_t utc_to_local(int64_t utc_micros, const TimeZone& zone) {
  if (!is_finite_time(utc_micros)) {
    return utc_micros;
  }
  const int64_t offset_seconds = zone.offset_at_instant(floor_divide(utc_micros, kMicrosPerSecond));
  return require_time_in_range(utc_micros + offset_seconds * kMicrosPerSecond);
}

int64_t local_to_utc(int64_t local_micros, const TimeZone& zone) {
  if (!is_finite_time(local_micros)) {
    return local_micros;
  }
  const int64_t offset_seconds =
      zone.offset_at_local_time(floor_divide(local_micros, kMicrosPerSecond));
  return require_time_in_range(local_micros - offset_seconds * kMicrosPerSecond);
}

}  // namespace winnow
