#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/types/type.h"
#include "server/ingest/values/field.h"

namespace winnow {

/// A date or a time as logs and exports write them: ISO 8601, the forms of HTTP, Apache, ctime, Go,
/// Java, JavaScript and Kibana, and dates such as 04/03/2025, whose order is open.
class WrittenTime {
 public:
  /// Nothing unless `text` is laid out as a time. It may still be none, such as 30 February.
  static std::optional<WrittenTime> parse(std::string_view text);

  /// Whether the date is three numbers, of which the first is not plainly the year.
  bool has_open_order() const { return has_open_order_; }
  /// If so, even the year's place is open.
  bool has_short_year() const { return has_open_order_ && parts_[2].size() <= 2; }
  bool has_clock() const { return !clock_.empty(); }

  /// In the form that parse_time reads under `zone`. Nothing if the order is open and matters.
  std::optional<std::string> to_iso(std::optional<DateOrder> order, const TimeZone& zone) const;
  /// The same as a timestamptz.
  std::optional<int64_t> instant(std::optional<DateOrder> order, const TimeZone& zone) const;

 private:
  std::optional<std::string> in_settled_order(std::optional<DateOrder> order) const;
  std::string in_order(DateOrder order) const;

  std::array<std::string, 3> parts_;  ///< Year, month and day, unless the order is open.
  bool has_open_order_ = false;
  std::string clock_;  ///< With its zone.
};

/// A short cut for the times that need no rewriting, which are most.
std::optional<int64_t> read_iso_time(std::string_view text, Type type, const TimeZone& zone);

/// Whether a time has no offset, and an abbreviation that large countries use for different ones.
bool names_doubtful_zone(std::string_view time);

/// From 1, for a month's name or its first three letters.
std::optional<int64_t> month_number(std::string_view name);

}  // namespace winnow
