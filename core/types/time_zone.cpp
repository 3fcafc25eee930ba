#include "core/types/time_zone.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <absl/time/time.h>
#include <fmt/core.h>

#include "core/text.h"
#include "core/types/number.h"

namespace winnow {

struct TimeZone::Rules {
  absl::TimeZone zone;
};

namespace {

constexpr int64_t kMaxOffsetHours = 167;

/// The zone database's own spelling of `name`. Only what the folder lists can be reached, so a
/// name cannot lead to another file.
std::optional<std::string> find_in_database(std::string_view name) {
  const std::filesystem::path root = "/usr/share/zoneinfo";
  std::filesystem::path found;
  for (const auto& part : std::filesystem::path(name)) {
    std::error_code ignored;
    const std::filesystem::directory_iterator entries(root / found, ignored);
    const auto match = std::find_if(begin(entries), end(entries), [&](const auto& entry) {
      return equals_ignoring_case(entry.path().filename().native(), part.native());
    });
    if (match == end(entries)) {
      return std::nullopt;
    }
    found /= match->path().filename();
  }
  return found.empty() ? std::nullopt : std::optional(found.string());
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

}  // namespace winnow
