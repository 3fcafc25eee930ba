#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/settings.h"

namespace winnow {

/// Where settings come from. Each source beats those before it.
struct SettingSources {
  std::optional<std::string> file;       ///< The path of a YAML file.
  std::vector<std::string> environment;  ///< NAME=VALUE, of which only WINNOW_* are read.
  std::vector<std::string> flags;        ///< KEY=VALUE.
};

struct LoadedSettings {
  Settings settings;
  std::vector<std::string> warnings;
};

/// Throws F0000, naming the key and its source, for an unknown key or a bad value, even one that
/// a later source would replace.
LoadedSettings load_settings(const SettingSources& sources);

/// The same for a server that runs on `current`, which this loader made. A setting that needs a
/// restart keeps its value, with a warning if the sources now give another.
LoadedSettings reload_settings(const SettingSources& sources, const Settings& current);

}  // namespace winnow
