#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "core/types/time_zone.h"
#include "core/types/type.h"

/// A timestamp is microseconds since 1970 on the local clock, and a timestamptz the same in UTC.
namespace winnow {

inline constexpr int64_t kMicrosPerSecond = 1'000'000;
inline constexpr int64_t kMicrosPerDay = 86'400 * kMicrosPerSecond;
inline constexpr int64_t kInfinitePast = std::numeric_limits<int64_t>::min();
inline constexpr int64_t kInfiniteFuture = std::numeric_limits<int64_t>::max();

constexpr bool is_finite_time(int64_t micros) {
  return micros != kInfinitePast && micros != kInfiniteFuture;
}

/// By the system's clock.
int64_t current_time();

/// Throws 22008 unless `micros` is infinite or lies between 4714 BC and the year 294000.
int64_t require_time_in_range(int64_t micros);

/// A time as it was written.
struct WrittenTime {
  int64_t local_micros = 0;
  std::optional<int64_t> offset_seconds;  ///< East of UTC, if the text has a zone.
};

/// Reads ISO 8601 as PostgreSQL does: a date, then optionally a time, a zone and BC.
std::optional<WrittenTime> try_parse_time(std::string_view text);
/// The same as a value of `type`, throwing 22007 or 22008, or 0A000 for a spelling that only
/// PostgreSQL reads. `zone` serves where the text has none.
int64_t parse_time(std::string_view text, Type type, const TimeZone& zone);

void format_time(int64_t micros, Type type, const TimeZone& zone, std::string& out);

int64_t utc_to_local(int64_t utc_micros, const TimeZone& zone);
int64_t local_to_utc(int64_t local_micros, const TimeZone& zone);

}  // namespace winnow
