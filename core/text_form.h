#pragma once

#include <string>
#include <string_view>

#include "core/types/time_zone.h"
#include "core/types/value.h"
#include "core/vector/vector.h"
#include "core/vector/vector_builder.h"

/// Values of any type to and from the text that PostgreSQL uses for them. Input is valid UTF-8
/// already; what is not a value of the type throws PostgreSQL's error for it.
namespace winnow {

Value parse_value(std::string_view text, Type type, const TimeZone& zone);
/// Appends `text` as a value of the builder's type, or throws and appends nothing.
void parse_into(VectorBuilder& builder, std::string_view text, const TimeZone& zone);

/// Both want a value that is not NULL.
std::string format_value(const Value& value, const TimeZone& zone);
void format_row(const Vector& vector, size_t row, const TimeZone& zone, std::string& out);

}  // namespace winnow
