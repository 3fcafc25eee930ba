#include <cmath>

#include "core/text.h"
#include "core/time/time_input.h"
#include "core/time/time_pattern.h"
#include "core/types/modifier.h"
#include "functions/time/arguments.h"
#include "functions/topics.h"

namespace winnow {
namespace {

TimeZone require_zone(std::string_view name) {
  if (std::optional<TimeZone> zone = TimeZone::find_written(name)) {
    return *std::move(zone);
  }
  if (TimeZone::looks_like_abbreviation(name)) {
    throw not_supported("the time zone abbreviation " + quote_for_message(name))
        .with_hint("Write a name such as Europe/Paris.");
  }
  throw Error(sqlstate::kInvalidParameterValue, "time zone {} not recognized",
              quote_for_message(name));
}

struct PatternArgument : TimePattern {
  using Source = std::string_view;
  using TimePattern::TimePattern;
};

// The clock.

int64_t with_precision(int64_t time, Omissible<int64_t> digits) {
  if (!digits) {
    return time;
  }
  const TypeModifier modifier{static_cast<int32_t>(std::max<int64_t>(*digits, 0))};
  return apply_modifier(Value::of(kTimestamp, time), modifier, Overlong::kCut).as<int64_t>();
}

int64_t current_timestamp(const Call& call, Omissible<int64_t> digits) {
  return with_precision(call.context.transaction_start, digits);
}

int64_t local_timestamp(const Call& call, Omissible<int64_t> digits) {
  return utc_to_local(current_timestamp(call, digits), call.context.time_zone);
}

int64_t current_date(const Call& call) {
  return day_of(local_timestamp(call, std::nullopt));
}

int64_t statement_timestamp(const Call& call) {
  return call.context.statement_start;
}

// Zones.

int64_t in_named_zone(const Call& call, const ZoneArgument& zone, int64_t time) {
  return call.result_type == kTimestamp ? zone.converter.to_local(time)
                                        : zone.converter.to_utc(time);
}

int64_t at_offset(const Call& call, const IntervalArgument& offset, int64_t time) {
  if (!is_finite_time(time)) {
    return time;
  }
  if (offset.months != 0 || offset.days != 0) {
    throw Error(sqlstate::kInvalidParameterValue,
                "an interval as a time zone must not include months or days");
  }
  const Int128 micros = offset.micros - offset.micros % kMicrosPerSecond;
  return checked_time(call.result_type == kTimestamp ? time + micros : time - micros);
}

// From numbers.

/// Nothing where it is not finite, or is too large for any time or interval.
std::optional<Int128> seconds_to_micros(double seconds) {
  const double micros = std::rint(seconds * kMicrosPerSecond);
  return std::abs(micros) < 0x1p64 ? std::optional(static_cast<Int128>(micros)) : std::nullopt;
}

int64_t from_epoch(double seconds) {
  if (std::isinf(seconds)) {
    return seconds < 0 ? kInfinitePast : kInfiniteFuture;
  }
  constexpr int64_t kSecondsTo2000 = kMicrosTo2000 / kMicrosPerSecond;
  const std::optional<Int128> micros = seconds_to_micros(seconds - kSecondsTo2000);
  if (!micros) {
    throw_time_out_of_range();
  }
  return checked_time(*micros + kMicrosTo2000);
}

int64_t make_date(int64_t year, int64_t month, int64_t day) {
  const CivilDay civil{year < 0 ? year + 1 : year, month, day};
  if (year == 0 || !civil.exists()) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "date field value out of range: {}-{:02}-{:02}",
                year, month, day);
  }
  return require_date_in_range(civil.days());
}

/// Here, as in a timestamp's text and unlike AT TIME ZONE, +02 lies to the east.
int64_t read_in_zone(int64_t local, std::string_view name) {
  if (name.starts_with('+') || name.starts_with('-')) {
    return checked_time(Int128{local} +
                        parse_time(fmt::format("1970-01-01 00:00{}", name), kTimestampTz, {}));
  }
  if (!name.empty() && is_digit(name.front())) {
    throw Error(sqlstate::kInvalidParameterValue, "a numeric time zone must begin with a sign");
  }
  return local_to_utc(local, require_zone(name));
}

int64_t make_timestamp(const Call& call, int64_t year, int64_t month, int64_t day, int64_t hour,
                       int64_t minute, double seconds, Omissible<std::string_view> zone) {
  const int64_t midnight = date_to_timestamp(make_date(year, month, day));
  const std::optional<int64_t> micros =
      seconds >= 0 && seconds <= 60
          ? make_time_of_day(hour, minute, 0, std::llrint(seconds * kMicrosPerSecond))
          : std::nullopt;
  if (!micros) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "time field value out of range: {}:{:02}:{:02}",
                hour, minute, seconds);
  }
  const int64_t local = require_time_in_range(midnight + *micros);
  if (call.result_type == kTimestamp) {
    return local;
  }
  return zone ? read_in_zone(local, *zone) : local_to_utc(local, call.context.time_zone);
}

using Count = Omissible<int64_t>;

std::string make_interval(Count years, Count months, Count weeks, Count days, Count hours,
                          Count minutes, Omissible<double> seconds) {
  const std::optional<Int128> micros = seconds_to_micros(seconds.value_or(0));
  if (!micros) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "interval out of range");
  }
  const Int128 all_minutes = hours.value_or(0) * 60 + minutes.value_or(0);
  return Interval::of(years.value_or(0) * kMonthsPerYear + months.value_or(0),
                      weeks.value_or(0) * kDaysPerWeek + days.value_or(0),
                      all_minutes * kMicrosPerMinute + *micros)
      .encode();
}

bool is_finite_interval(Composite /*interval*/) {
  return true;
}

// Patterns.

std::optional<std::string> time_to_char(const Call& call, int64_t time,
                                        const PatternArgument& pattern) {
  if (!is_finite_time(time) || pattern.empty()) {
    return std::nullopt;
  }
  const bool has_zone = call.arguments[0].type() == kTimestampTz;
  return pattern.format(time, has_zone ? &call.context.time_zone : nullptr);
}

std::optional<std::string> interval_to_char(Composite interval, const PatternArgument& pattern) {
  return pattern.empty() ? std::nullopt : std::optional(pattern.format(Interval::decode(interval)));
}

int64_t from_text(const Call& call, std::string_view text, const PatternArgument& pattern) {
  return pattern.parse(text, call.result_type, call.context.time_zone);
}

void add_clock(FunctionList& table) {
  table.define_names({"now", "transaction_timestamp"}, "When the transaction began.")
      .scalar({}, kTimestampTz, vectorize<current_timestamp>);
  table.define("current_timestamp", "The same, rounded to any digits given.")
      .scalar({kInteger}, kTimestampTz, vectorize<current_timestamp>)
      .with_omissible(1);
  table.define("localtimestamp", "The same on the session's clock.")
      .scalar({kInteger}, kTimestamp, vectorize<local_timestamp>)
      .with_omissible(1);
  table.define("current_date", "The day on which the transaction began.")
      .scalar({}, kDate, vectorize<current_date>);
  table.define("statement_timestamp", "When the statement began.")
      .scalar({}, kTimestampTz, vectorize<statement_timestamp>);
  table.define("clock_timestamp", "The time of the call.")
      .scalar({}, kTimestampTz, vectorize<current_time>)
      .as_volatile();
}

}  // namespace

ZoneArgument::ZoneArgument(std::string_view name) : converter(require_zone(name)) {}

void add_time_conversions(FunctionList& table) {
  table.begin_topic("Dates and times");
  add_clock(table);
  table
      .define("timezone",
              "`time AT TIME ZONE zone`: an instant on that zone's clock, or the "
              "instant at which its clock shows a time.")
      .scalar({kText, kTimestampTz}, kTimestamp, vectorize<in_named_zone>)
      .scalar({kText, kTimestamp}, kTimestampTz, vectorize<in_named_zone>)
      .scalar({kInterval, kTimestampTz}, kTimestamp, vectorize<at_offset>)
      .scalar({kInterval, kTimestamp}, kTimestampTz, vectorize<at_offset>);
  table.define("isfinite", "Whether it is neither `infinity` nor `-infinity`.")
      .scalar({kDate}, kBoolean, vectorize<is_finite_time>)
      .scalar({kTimestamp}, kBoolean, vectorize<is_finite_time>)
      .scalar({kTimestampTz}, kBoolean, vectorize<is_finite_time>)
      .scalar({kInterval}, kBoolean, vectorize<is_finite_interval>);

  table.define("make_date", "From a year, a month and a day.")
      .scalar({kInteger, kInteger, kInteger}, kDate, vectorize<make_date>);
  table.define("make_timestamp", "From a year, month, day, hour, minute and seconds.")
      .scalar({kInteger, kInteger, kInteger, kInteger, kInteger, kDouble}, kTimestamp,
              vectorize<make_timestamp>);
  table.define("make_timestamptz", "The same, in the session's zone or the one given.")
      .scalar({kInteger, kInteger, kInteger, kInteger, kInteger, kDouble, kText}, kTimestampTz,
              vectorize<make_timestamp>)
      .with_omissible(1);
  table.define("make_interval", "From years, months, weeks, days, hours, minutes and seconds.")
      .scalar({kInteger, kInteger, kInteger, kInteger, kInteger, kInteger, kDouble}, kInterval,
              vectorize<make_interval>)
      .with_omissible(7);

  table.define("to_char", "Writes it by a pattern such as `YYYY-MM-DD HH24:MI`.")
      .scalar({kTimestamp, kText}, kText, vectorize<time_to_char>)
      .scalar({kTimestampTz, kText}, kText, vectorize<time_to_char>)
      .scalar({kInterval, kText}, kText, vectorize<interval_to_char>);
  table.define("to_date", "Reads text by a pattern.")
      .scalar({kText, kText}, kDate, vectorize<from_text>);
  table.define("to_timestamp", "Reads text by a pattern, or counts seconds from 1970.")
      .scalar({kText, kText}, kTimestampTz, vectorize<from_text>)
      .scalar({kDouble}, kTimestampTz, vectorize<from_epoch>);
}

}  // namespace winnow
