#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace winnow {

/// The elements of an array as text, with nothing for a NULL.
using ArrayElements = std::vector<std::optional<std::string>>;

/// Reads and writes PostgreSQL's {a,"b c",NULL}.
ArrayElements split_array_text(std::string_view text);
void join_array_text(const ArrayElements& elements, std::string& out);

}  // namespace winnow
