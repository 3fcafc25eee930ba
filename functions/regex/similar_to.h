#pragma once

#include <string>
#include <string_view>

namespace winnow {

/// Throws 22025 unless what follows ESCAPE is one character or none.
void require_escape(std::string_view escape);

/// The regular expression for a pattern of SIMILAR TO. What lies between two escaped double quotes
/// becomes its only group, which is what `substring` returns.
std::string similar_to_regex(std::string_view pattern, std::string_view escape);

}  // namespace winnow
