#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"

/// The setting `users`.
namespace winnow {

/// Reads a YAML list of {name, password, token, role, tables}. Throws F0000 with a message that
/// quotes nothing but a user's name, since a slip may have put a secret anywhere else.
std::vector<Account> parse_accounts(std::string_view yaml);

/// How many there are, or "none".
std::string summarize_accounts(std::span<const Account> accounts);

}  // namespace winnow
