#include "core/time/time_zone.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>

#include <absl/time/time.h>
#include <fmt/core.h>

#include "core/numeric/number.h"
#include "core/text.h"

namespace winnow {

struct TimeZone::Rules {
  absl::TimeZone zone;
};

namespace {

constexpr int64_t kMaxOffsetHours = 167;

/// Minutes east. The rest of PostgreSQL's are rare, or have changed their meaning over the years.
constexpr auto kAbbreviations = std::to_array<std::pair<std::string_view, int64_t>>({
    {"acdt", 630},  {"acst", 570}, {"adt", -180}, {"aedt", 660},  {"aest", 600}, {"akdt", -480},
    {"akst", -540}, {"ast", -240}, {"awst", 480}, {"brst", -120}, {"brt", -180}, {"bst", 60},
    {"cdt", -300},  {"cest", 120}, {"cet", 60},   {"cst", -360},  {"eat", 180},  {"edt", -240},
    {"eest", 180},  {"eet", 120},  {"est", -300}, {"gmt", 0},     {"hkt", 480},  {"hst", -600},
    {"ict", 420},   {"idt", 180},  {"ist", 120},  {"jst", 540},   {"kst", 540},  {"mdt", -360},
    {"mest", 120},  {"mesz", 120}, {"met", 60},   {"mez", 60},    {"mst", -420}, {"ndt", -150},
    {"nst", -210},  {"nzdt", 780}, {"nzst", 720}, {"pdt", -420},  {"pht", 480},  {"pkt", 300},
    {"pst", -480},  {"sast", 120}, {"uct", 0},    {"ut", 0},      {"utc", 0},    {"wat", 60},
    {"wet", 0},     {"z", 0},      {"zulu", 0},
});

/// Those of them for daylight saving time that do not end in "dt".
constexpr auto kSummerAbbreviations =
    std::to_array<std::string_view>({"brst", "bst", "cest", "eest", "mest", "mesz"});

/// What the zone database's folder lists, by its name in lower case.
const std::map<std::string, std::string>& database_spellings() {
  static const std::map<std::string, std::string> spellings = [] {
    const std::string root = "/usr/share/zoneinfo/";
    std::map<std::string, std::string> listed;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root, ignored)) {
      const std::string spelling = entry.path().native().substr(root.size());
      listed.emplace(to_lower(spelling), spelling);
    }
    return listed;
  }();
  return spellings;
}

/// The zone database's own spelling of `name`. Only what the folder lists can be reached, so a
/// name cannot lead to another file.
std::optional<std::string> find_in_database(std::string_view name) {
  const std::map<std::string, std::string>& spellings = database_spellings();
  const auto found = spellings.find(to_lower(name));
  return found == spellings.end() ? std::nullopt : std::optional(found->second);
}

/// Seconds east for POSIX's [letters or <label>][+|-]hours[:minutes].
std::optional<int64_t> read_posix_offset(std::string_view text) {
  text.remove_prefix(text.starts_with('<') ? text.find('>') + 1 : 0);
  text.remove_prefix(std::ranges::find_if_not(text, is_letter) - text.begin());
  const size_t colon = text.find(':');
  const auto hours = try_parse_integer(text.substr(0, colon));
  const auto minutes =
      try_parse_integer(colon == std::string_view::npos ? "0" : text.substr(colon + 1));
  if (!hours || !minutes || *hours < -kMaxOffsetHours || *hours > kMaxOffsetHours || *minutes < 0 ||
      *minutes > 59) {
    return std::nullopt;
  }
  const int64_t magnitude = std::abs(*hours) * 3600 + *minutes * 60;
  return text.starts_with('-') ? magnitude : -magnitude;
}

std::string name_of_offset(int64_t seconds) {
  const int64_t minutes = std::abs(seconds) / 60;
  const std::string size = minutes % 60 == 0
                               ? fmt::format("{:02}", minutes / 60)
                               : fmt::format("{:02}:{:02}", minutes / 60, minutes % 60);
  return seconds < 0 ? fmt::format("<-{0}>+{0}", size) : fmt::format("<+{0}>-{0}", size);
}

}  // namespace

std::optional<TimeZone> TimeZone::find(std::string_view name) {
  TimeZone zone;
  if (equals_ignoring_case(name, "UTC")) {
    return zone;
  }
  if (const auto hours = try_parse_double(name); hours && std::abs(*hours) <= kMaxOffsetHours) {
    zone.fixed_offset_seconds_ = std::llround(*hours * 60) * 60;
    zone.name_ = name_of_offset(zone.fixed_offset_seconds_);
    return zone;
  }
  if (const auto spelling = find_in_database(name)) {
    Rules rules;
    if (!absl::LoadTimeZone(*spelling, &rules.zone)) {
      return std::nullopt;
    }
    zone.name_ = *spelling;
    zone.rules_ = std::make_shared<Rules>(rules);
    return zone;
  }
  if (const auto offset = read_posix_offset(name)) {
    zone.name_ = to_upper(name);
    zone.fixed_offset_seconds_ = *offset;
    return zone;
  }
  return std::nullopt;
}

std::optional<TimeZone> TimeZone::find_written(std::string_view name) {
  const auto* known = std::ranges::find_if(
      kAbbreviations, [&](const auto& entry) { return equals_ignoring_case(entry.first, name); });
  const auto offset = known == kAbbreviations.end() ? read_posix_offset(name) : known->second * 60;
  if (!offset) {
    return try_parse_double(name) ? std::nullopt : find(name);
  }
  TimeZone zone;
  zone.name_ = to_upper(name);
  zone.fixed_offset_seconds_ = *offset;
  return zone;
}

bool TimeZone::looks_like_abbreviation(std::string_view name) {
  const std::string word = to_lower(name);
  return word.size() >= 3 && word.size() <= 6 && std::ranges::all_of(word, is_letter) &&
         (word.ends_with('t') || word == "msk" || word == "msd" || word == "bra");
}

std::vector<std::string> TimeZone::names() {
  std::vector<std::string> names;
  for (const auto& [lower_case, spelling] : database_spellings()) {
    // The folder also has tables, and copies of the zones, under names in lower case.
    if (absl::TimeZone zone;
        spelling.front() != lower_case.front() && absl::LoadTimeZone(spelling, &zone)) {
      names.push_back(spelling);
    }
  }
  return names;
}

std::vector<TimeZone::Abbreviation> TimeZone::abbreviations() {
  std::vector<Abbreviation> all;
  all.reserve(kAbbreviations.size());
  for (const auto& [name, minutes] : kAbbreviations) {
    const bool is_summer = std::ranges::count(kSummerAbbreviations, name) > 0;
    all.push_back({to_upper(name), minutes * 60, name.ends_with("dt") || is_summer});
  }
  return all;
}

bool TimeZone::is_daylight_saving_at(int64_t utc_seconds) const {
  return rules_ && rules_->zone.At(absl::FromUnixSeconds(utc_seconds)).is_dst;
}

int64_t TimeZone::offset_at_instant(int64_t utc_seconds) const {
  return rules_ ? rules_->zone.At(absl::FromUnixSeconds(utc_seconds)).offset
                : fixed_offset_seconds_;
}

int64_t TimeZone::offset_at_local_time(int64_t local_seconds) const {
  if (!rules_) {
    return fixed_offset_seconds_;
  }
  const auto candidates = rules_->zone.At(absl::CivilSecond(1970) + local_seconds);
  return local_seconds - absl::ToUnixSeconds(std::max(candidates.pre, candidates.post));
}

TimeZone::Span TimeZone::span_at(int64_t utc_seconds) const {
  // Abseil lists changes of clocks for 400 years, and knows later ones without listing them.
  constexpr int64_t kYear2300 = 10'413'792'000;
  Span span{std::nullopt, std::nullopt, offset_at_instant(utc_seconds)};
  if (!rules_) {
    return span;
  }
  if (utc_seconds >= kYear2300) {
    return {utc_seconds, utc_seconds + 1, span.offset_seconds};
  }
  const absl::TimeZone& zone = rules_->zone;
  absl::TimeZone::CivilTransition change;
  if (zone.PrevTransition(absl::FromUnixSeconds(utc_seconds + 1), &change)) {
    span.first_second = absl::ToUnixSeconds(zone.At(change.to).trans);
  }
  span.end_second = zone.NextTransition(absl::FromUnixSeconds(utc_seconds), &change)
                        ? absl::ToUnixSeconds(zone.At(change.to).trans)
                        : kYear2300;
  return span;
}

std::string TimeZone::abbreviation_at(int64_t utc_seconds) const {
  if (rules_) {
    return rules_->zone.At(absl::FromUnixSeconds(utc_seconds)).zone_abbr;
  }
  return name_.starts_with('<')
             ? name_.substr(1, name_.find('>') - 1)
             : std::string(name_.begin(), std::ranges::find_if_not(name_, is_letter));
}

}  // namespace winnow
