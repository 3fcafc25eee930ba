#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace winnow::fuzz {

/// Changes SQL so that it is likely still to parse and bind, which a change of bytes seldom leaves
/// it able to do. It puts in calls of any function, extreme values and subqueries.
std::string mutate_sql(std::string_view sql, uint32_t seed);

}  // namespace winnow::fuzz
