#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace winnow {

/// The rules that relate local time to UTC. Immutable and cheap to copy; UTC by default.
class TimeZone {
 public:
  /// Takes what PostgreSQL's setting takes: a name such as Europe/Paris in any case, a number of
  /// hours east, or POSIX's form, in which UTC+2 and +02:00 lie to the west.
  static std::optional<TimeZone> find(std::string_view name);

  /// Takes what may follow a time or AT TIME ZONE: an abbreviation such as CET, which is a fixed
  /// offset, a name, or POSIX's form.
  static std::optional<TimeZone> find_written(std::string_view name);
  /// Whether `name` may be one of the abbreviations that find_written lacks.
  static bool looks_like_abbreviation(std::string_view name);

  /// The names in the system's database.
  static std::vector<std::string> names();

  struct Abbreviation {
    std::string name;
    int64_t offset_seconds = 0;
    bool is_daylight_saving = false;
  };
  /// Those that find_written takes.
  static std::vector<Abbreviation> abbreviations();

  const std::string& name() const { return name_; }

  /// Seconds east of UTC at an instant, given in seconds since 1970.
  int64_t offset_at_instant(int64_t utc_seconds) const;
  /// The same for a time on the local clock. A time that a change of clocks skips takes the offset
  /// from before the change, and one that it repeats takes the offset from after.
  int64_t offset_at_local_time(int64_t local_seconds) const;

  /// A stretch of time with one offset. Either end may be open.
  struct Span {
    std::optional<int64_t> first_second;
    std::optional<int64_t> end_second;
    int64_t offset_seconds = 0;
  };
  /// One that holds the instant, and usually the longest.
  Span span_at(int64_t utc_seconds) const;
  std::string abbreviation_at(int64_t utc_seconds) const;
  bool is_daylight_saving_at(int64_t utc_seconds) const;

 private:
  struct Rules;

  std::string name_ = "UTC";
  int64_t fixed_offset_seconds_ = 0;
  std::shared_ptr<const Rules> rules_;  ///< Null where the offset is fixed.
};

}  // namespace winnow
