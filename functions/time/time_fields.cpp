#include <limits>

#include "core/time/time_unit.h"
#include "functions/time/arguments.h"
#include "functions/topics.h"

namespace winnow {
namespace {

struct UnitArgument {
  using Source = std::string_view;

  explicit UnitArgument(std::string_view text) : name(text) {
    const std::optional<TimeUnit> found = find_time_unit(text);
    if (!found) {
      reject();
    }
    unit = found.value();
  }

  [[noreturn]] void reject() const {
    throw Error(sqlstate::kInvalidParameterValue, "unit {} not recognized",
                quote_for_message(name));
  }

  [[noreturn]] void refuse(Type type) const {
    throw Error(sqlstate::kFeatureNotSupported, "unit {} not supported for type {}",
                quote_for_message(name), type.name());
  }

  std::string_view name;
  TimeUnit unit = TimeUnit::kSecond;
};

/// For a unit that date_trunc cannot cut at.
[[noreturn]] void throw_no_length(const UnitArgument& field, Type type) {
  if (field.unit >= TimeUnit::kEpoch) {
    field.reject();
  }
  field.refuse(type);
}

/// The first day of the week, the month or the longer period that holds a day.
int64_t truncate_day(int64_t days, TimeUnit unit) {
  if (unit == TimeUnit::kWeek) {
    return days - weekday_of(days - 1);
  }
  // Decades begin at years that end in 0, but centuries and millennia at the year after.
  const int64_t origin = unit > TimeUnit::kDecade ? kMonthsPerYear : 0;
  const CivilDay civil = CivilDay::of(days);
  int64_t months = civil.year * kMonthsPerYear + civil.month - 1;
  months -= floor_remainder(months - origin, months_in(unit));
  return CivilDay{floor_divide(months, kMonthsPerYear), floor_remainder(months, kMonthsPerYear) + 1}
      .days();
}

/// Below a day the offset is kept, so the two hours that share a reading of the clock stay apart.
/// Each divisor is spelt out, since division by a constant is several times as quick.
inline int64_t truncate_time(const UnitArgument& field, int64_t time, Type type,
                             ZoneConverter& zone) {
  if (!is_finite_time(time)) {
    return time;
  }
  const int64_t local = time + zone.offset_at(time);
  switch (field.unit) {
    case TimeUnit::kMicrosecond:
      return time;
    case TimeUnit::kMillisecond:
      return time - floor_remainder(local, micros_in(TimeUnit::kMillisecond));
    case TimeUnit::kSecond:
      return time - floor_remainder(local, kMicrosPerSecond);
    case TimeUnit::kMinute:
      return time - floor_remainder(local, kMicrosPerMinute);
    case TimeUnit::kHour:
      return time - floor_remainder(local, kMicrosPerHour);
    case TimeUnit::kDay:
      return zone.to_utc(local - time_of_day(local));
    default:
      if (field.unit > TimeUnit::kMillennium) {
        throw_no_length(field, type);
      }
      return zone.to_utc(date_to_timestamp(truncate_day(day_of(local), field.unit)));
  }
}

Vector truncate_times(const Call& call) {
  ZoneConverter zone = zone_for(call.result_type, call);
  return map_rows<UnitArgument, int64_t>(call, [&](const UnitArgument& field, int64_t time) {
    return truncate_time(field, time, call.result_type, zone);
  });
}

int64_t truncate_in_zone(const UnitArgument& field, int64_t time, const ZoneArgument& zone) {
  return truncate_time(field, time, kTimestampTz, zone.converter);
}

std::string truncate_interval(const UnitArgument& field, Composite bytes) {
  const auto [months, days, micros] = Interval::decode(bytes);
  if (field.unit == TimeUnit::kWeek || field.unit > TimeUnit::kMillennium) {
    throw_no_length(field, kInterval);
  }
  if (field.unit >= TimeUnit::kMonth) {
    return Interval::of(months - months % months_in(field.unit), 0, 0).encode();
  }
  const bool keeps_time = field.unit < TimeUnit::kDay;
  return Interval{months, days, keeps_time ? micros - micros % micros_in(field.unit) : 0}.encode();
}

struct Stride {
  using Source = Composite;

  explicit Stride(Composite bytes) {
    const Interval interval = Interval::decode(bytes);
    if (interval.months != 0) {
      throw not_supported("a stride of months or years").with_hint("Use date_trunc.");
    }
    micros = Interval::of(0, 0, interval.total_micros()).micros;
    if (micros <= 0) {
      throw Error(sqlstate::kDatetimeFieldOverflow, "stride must be greater than zero");
    }
  }

  int64_t micros = 0;

  // The last bin. Rows come in order of time, so it saves nearly every division.
  mutable int64_t origin = 0;
  mutable int64_t first = 0;
  mutable int64_t end = 0;
};

int64_t date_bin(const Stride& stride, int64_t time, int64_t origin) {
  if (time >= stride.first && time < stride.end && origin == stride.origin) [[likely]] {
    return stride.first;
  }
  if (!is_finite_time(time)) {
    return time;
  }
  int64_t distance = 0;
  if (!is_finite_time(origin) || __builtin_sub_overflow(time, origin, &distance)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "origin out of range");
  }
  stride.origin = origin;
  stride.first = checked_time(Int128{time} - floor_remainder(distance, stride.micros));
  if (__builtin_add_overflow(stride.first, stride.micros, &stride.end)) {
    stride.end = kInfiniteFuture;
  }
  return stride.first;
}

/// A field's value: `whole` + `parts` / `parts_per_unit`. extract gives it as a numeric, and
/// date_part as a double.
struct Reading {
  int64_t whole = 0;
  int64_t parts = 0;
  int64_t parts_per_unit = 1;

  explicit operator double() const {
    return static_cast<double>(whole) +
           static_cast<double>(parts) / static_cast<double>(parts_per_unit);
  }

  explicit operator Decimal() const {
    switch (parts_per_unit) {
      case 1:
        return {whole, 0};
      case 1000:
        return {Int128{whole} * parts_per_unit + parts, 3};
      case kMicrosPerSecond:
        return {Int128{whole} * parts_per_unit + parts, 6};
      default:
        return Decimal{whole, 0} + Decimal{parts, 0} / Decimal{parts_per_unit, 0};
    }
  }
};

/// For a unit up to an hour.
Reading read_clock(TimeUnit unit, int64_t micros) {
  const int64_t seconds = micros / kMicrosPerSecond % 60;
  switch (unit) {
    case TimeUnit::kMicrosecond:
      return {micros % kMicrosPerMinute};
    case TimeUnit::kMillisecond:
      return {seconds * 1000, micros % kMicrosPerSecond, 1000};
    case TimeUnit::kSecond:
      return {seconds, micros % kMicrosPerSecond, kMicrosPerSecond};
    case TimeUnit::kMinute:
      return {micros / kMicrosPerMinute % 60};
    default:
      return {micros / kMicrosPerHour};
  }
}

/// For the units that a date has.
int64_t read_calendar(TimeUnit unit, int64_t days) {
  switch (unit) {
    case TimeUnit::kDay:
      return CivilDay::of(days).day;
    case TimeUnit::kWeek:
      return IsoDay::of(days).week;
    case TimeUnit::kMonth:
      return CivilDay::of(days).month;
    case TimeUnit::kQuarter:
      return (CivilDay::of(days).month - 1) / 3 + 1;
    case TimeUnit::kYear:
      return signed_year(CivilDay::of(days).year);
    case TimeUnit::kDecade:
      return floor_divide(CivilDay::of(days).year, 10);
    case TimeUnit::kCentury:
      return era_number(CivilDay::of(days).year, 100);
    case TimeUnit::kMillennium:
      return era_number(CivilDay::of(days).year, 1000);
    case TimeUnit::kEpoch:
      return days * (kMicrosPerDay / kMicrosPerSecond);
    case TimeUnit::kJulian:
      return days + kJulianDayOf1970;
    case TimeUnit::kDayOfWeek:
      return weekday_of(days);
    case TimeUnit::kDayOfYear:
      return CivilDay::of(days).day_of_year();
    case TimeUnit::kIsoDayOfWeek:
      return weekday_of(days - 1) + 1;
    default:
      return signed_year(IsoDay::of(days).year);
  }
}

bool is_of_zone(TimeUnit unit) {
  return unit >= TimeUnit::kZone && unit <= TimeUnit::kZoneMinute;
}

inline Reading read_time(TimeUnit unit, int64_t time, int64_t offset_micros) {
  const int64_t local = time + offset_micros;
  switch (unit) {
    case TimeUnit::kEpoch:
      return {0, time, kMicrosPerSecond};
    case TimeUnit::kJulian:
      return {read_calendar(unit, day_of(local)), time_of_day(local), kMicrosPerDay};
    case TimeUnit::kZone:
      return {offset_micros / kMicrosPerSecond};
    case TimeUnit::kZoneHour:
      return {offset_micros / kMicrosPerHour};
    case TimeUnit::kZoneMinute:
      return {offset_micros / kMicrosPerMinute % 60};
    default:
      return unit < TimeUnit::kDay ? read_clock(unit, time_of_day(local))
                                   : Reading{read_calendar(unit, day_of(local))};
  }
}

/// A field that only grows is infinite too. One that goes round is NULL.
template <typename Result>
std::optional<Result> read_infinity(TimeUnit unit, int64_t time) {
  if (unit < TimeUnit::kYear || is_of_zone(unit) ||
      (unit >= TimeUnit::kDayOfWeek && unit <= TimeUnit::kIsoDayOfWeek)) {
    return std::nullopt;
  }
  if constexpr (std::is_same_v<Result, double>) {
    return static_cast<double>(time) * std::numeric_limits<double>::infinity();
  } else {
    throw not_supported("an infinite numeric").with_hint("Use date_part.");
  }
}

template <typename Result>
Vector read_times(const Call& call) {
  const Type type = call.arguments[1].type();
  ZoneConverter zone = zone_for(type, call);
  const auto read = [&](const UnitArgument& field, int64_t time) -> std::optional<Result> {
    if (!is_finite_time(time)) {
      return read_infinity<Result>(field.unit, time);
    }
    if (type != kTimestampTz && is_of_zone(field.unit)) {
      field.refuse(type);
    }
    time = type == kDate ? date_to_timestamp(time) : time;
    return Result(read_time(field.unit, time, zone.offset_at(time)));
  };
  return map_rows<UnitArgument, int64_t>(call, read);
}

std::optional<Decimal> read_date(const UnitArgument& field, int64_t days) {
  if (field.unit < TimeUnit::kDay || is_of_zone(field.unit)) {
    field.refuse(kDate);
  }
  return is_finite_time(days) ? Decimal{read_calendar(field.unit, days), 0}
                              : read_infinity<Decimal>(field.unit, days);
}

Reading read_interval_field(const UnitArgument& field, const Interval& interval) {
  constexpr int64_t kSecondsPerDay = kMicrosPerDay / kMicrosPerSecond;
  constexpr int64_t kSecondsPerYear = 365 * kSecondsPerDay + kSecondsPerDay / 4;
  const int64_t months = interval.months % kMonthsPerYear;
  switch (field.unit) {
    case TimeUnit::kDay:
      return {interval.days};
    case TimeUnit::kMonth:
      return {months};
    case TimeUnit::kQuarter:
      return {months / 3 + 1};
    case TimeUnit::kEpoch:
      return {interval.months / kMonthsPerYear * kSecondsPerYear +
                  (months * Interval::kDaysPerMonth + interval.days) * kSecondsPerDay,
              interval.micros, kMicrosPerSecond};
    default:
      if (field.unit == TimeUnit::kWeek || field.unit > TimeUnit::kMillennium) {
        field.refuse(kInterval);
      }
      return field.unit < TimeUnit::kDay ? read_clock(field.unit, interval.micros)
                                         : Reading{interval.months / months_in(field.unit)};
  }
}

template <typename Result>
Result read_interval(const UnitArgument& field, Composite bytes) {
  return Result(read_interval_field(field, Interval::decode(bytes)));
}

}  // namespace

void add_time_fields(FunctionList& table) {
  table.begin_topic("Dates and times");
  table
      .define("date_trunc",
              "The start of the second, minute, hour, day, week, month or longer "
              "unit, in the session's zone or the one given.")
      .scalar({kText, kTimestamp}, kTimestamp, truncate_times)
      .scalar({kText, kTimestampTz}, kTimestampTz, truncate_times)
      .scalar({kText, kTimestampTz, kText}, kTimestampTz, vectorize<truncate_in_zone>)
      .scalar({kText, kInterval}, kInterval, vectorize<truncate_interval>);
  table
      .define("date_bin",
              "The start of the time's bin, where bins are as long as the interval "
              "and one starts at the last argument.")
      .scalar({kInterval, kTimestamp, kTimestamp}, kTimestamp, vectorize<date_bin>)
      .scalar({kInterval, kTimestampTz, kTimestampTz}, kTimestampTz, vectorize<date_bin>);

  table.define("extract", "`extract(field FROM value)`: a field such as `hour`, `dow` or `epoch`.")
      .scalar({kText, kDate}, kNumeric, vectorize<read_date>)
      .scalar({kText, kTimestamp}, kNumeric, read_times<Decimal>)
      .scalar({kText, kTimestampTz}, kNumeric, read_times<Decimal>)
      .scalar({kText, kInterval}, kNumeric, vectorize<read_interval<Decimal>>);
  table.define("date_part", "What `extract` gives, as a double.")
      .scalar({kText, kDate}, kDouble, read_times<double>)
      .scalar({kText, kTimestamp}, kDouble, read_times<double>)
      .scalar({kText, kTimestampTz}, kDouble, read_times<double>)
      .scalar({kText, kInterval}, kDouble, vectorize<read_interval<double>>);
}

}  // namespace winnow
