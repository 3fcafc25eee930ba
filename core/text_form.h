#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/time/time_zone.h"
#include "core/types/value.h"
#include "core/vector/vector.h"
#include "core/vector/vector_builder.h"

/// Values of any type to and from the text that PostgreSQL uses for them. Input is valid UTF-8
/// already; what is not a value of the type throws PostgreSQL's error for it.
namespace winnow {

/// Words such as 'today' count from `now`, or else from the system's clock. A regclass is left for
/// the binder to look up.
Value parse_value(std::string_view text, Type type, const TimeZone& zone,
                  std::optional<int64_t> now = std::nullopt);
/// Appends `text` as a value of the builder's type, or throws and appends nothing.
void parse_into(VectorBuilder& builder, std::string_view text, const TimeZone& zone);

/// Both want a value that is not NULL.
std::string format_value(const Value& value, const TimeZone& zone);
void format_row(const Vector& vector, size_t row, const TimeZone& zone, std::string& out);

}  // namespace winnow
