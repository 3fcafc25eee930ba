#pragma once

#include <string_view>

namespace winnow {

inline constexpr std::string_view kVersion = WINNOW_VERSION;

/// The PostgreSQL whose answers Winnow gives, as clients are told it.
inline constexpr std::string_view kPostgresVersion = "15.0";
inline constexpr std::string_view kPostgresVersionNumber = "150000";

}  // namespace winnow
