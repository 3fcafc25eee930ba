#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace winnow {

/// A length of time, or a field of one, as intervals, date_trunc and extract name it.
enum class TimeUnit : uint8_t {
  // Lengths, from the shortest.
  kMicrosecond,
  kMillisecond,
  kSecond,
  kMinute,
  kHour,
  kDay,
  kWeek,
  kMonth,
  kQuarter,
  kYear,
  kDecade,
  kCentury,
  kMillennium,

  kZone,
  kZoneHour,
  kZoneMinute,

  // Only extract knows these.
  kEpoch,
  kJulian,
  kDayOfWeek,
  kDayOfYear,
  kIsoDayOfWeek,
  kIsoYear,
};

/// Takes PostgreSQL's names, plurals and abbreviations, in any case.
std::optional<TimeUnit> find_time_unit(std::string_view name);

/// For a unit up to a day.
constexpr int64_t micros_in(TimeUnit unit) {
  constexpr int64_t kMicros[] = {1, 1'000, 1'000'000, 60'000'000, 3'600'000'000, 86'400'000'000};
  return kMicros[static_cast<size_t>(unit)];
}

/// For a unit from a month to a millennium.
constexpr int64_t months_in(TimeUnit unit) {
  constexpr int64_t kMonths[] = {1, 3, 12, 120, 1'200, 12'000};
  return kMonths[static_cast<size_t>(unit) - static_cast<size_t>(TimeUnit::kMonth)];
}

}  // namespace winnow
