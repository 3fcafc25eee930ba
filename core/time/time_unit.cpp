#include "core/time/time_unit.h"

#include <array>
#include <string>
#include <utility>

#include "core/text.h"

namespace winnow {
namespace {

/// As in PostgreSQL, the letters past these do not count.
constexpr size_t kSignificantLetters = 10;

constexpr auto kNames = std::to_array<std::pair<TimeUnit, std::string_view>>({
    {TimeUnit::kMicrosecond, " microsecon us usec usecs usecond useconds "},
    {TimeUnit::kMillisecond, " millisecon ms msec msecs msecond mseconds "},
    {TimeUnit::kSecond, " second seconds s sec secs "},
    {TimeUnit::kMinute, " minute minutes m min mins "},
    {TimeUnit::kHour, " hour hours h hr hrs "},
    {TimeUnit::kDay, " day days d "},
    {TimeUnit::kWeek, " week weeks w "},
    {TimeUnit::kMonth, " month months mon mons "},
    {TimeUnit::kQuarter, " quarter qtr "},
    {TimeUnit::kYear, " year years y yr yrs "},
    {TimeUnit::kDecade, " decade decades dec decs "},
    {TimeUnit::kCentury, " century centuries c cent "},
    {TimeUnit::kMillennium, " millennium millennia mil mils "},
    {TimeUnit::kZone, " timezone "},
    {TimeUnit::kZoneHour, " timezone_h "},
    {TimeUnit::kZoneMinute, " timezone_m "},
    {TimeUnit::kEpoch, " epoch "},
    {TimeUnit::kJulian, " julian j jd "},
    {TimeUnit::kDayOfWeek, " dow "},
    {TimeUnit::kDayOfYear, " doy "},
    {TimeUnit::kIsoDayOfWeek, " isodow "},
    {TimeUnit::kIsoYear, " isoyear "},
});

}  // namespace

std::optional<TimeUnit> find_time_unit(std::string_view name) {
  if (name.find(' ') != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string word = ' ' + to_lower(name.substr(0, kSignificantLetters)) + ' ';
  for (const auto& [unit, names] : kNames) {
    if (names.find(word) != std::string_view::npos) {
      return unit;
    }
  }
  return std::nullopt;
}

}  // namespace winnow
