#pragma once

#include <optional>
#include <string>

#include "config/settings.h"

/// The commands that read a data folder without a server. Each prints its result and returns the
/// exit status, or throws Error where it cannot begin.
namespace winnow {

int run_inspect(const std::string& path);
int run_check(const std::string& data_dir, const std::optional<std::string>& value_to_find);
int run_cluster_check(const Settings& settings, const std::optional<std::string>& value_to_find);

}  // namespace winnow
