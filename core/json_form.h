#pragma once

#include <string>

#include "core/jsonb/jsonb_writer.h"
#include "core/time/time_zone.h"
#include "core/types/value.h"

/// Values of any type as JSON, the way PostgreSQL's to_jsonb gives them.
namespace winnow {

/// Whether JSON has it as a number, which NaN and infinity are not. It is not NULL.
bool is_json_number(const Value& value);

/// NULL becomes JSON's null. Dates and times are strings in ISO 8601.
void add_as_json(const Value& value, const TimeZone& zone, JsonbWriter& writer);

/// A value as the key of a member. Throws 22023 for NULL, an array or a jsonb.
std::string to_json_key(const Value& value, const TimeZone& zone);

}  // namespace winnow
