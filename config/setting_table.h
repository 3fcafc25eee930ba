#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"

namespace winnow {

/// Reads and writes one member of a Settings as text.
struct SettingField {
  std::string expected;  ///< What a value must be, for errors: "a whole number from 1 to 64".
  /// Returns false, and changes nothing, for a bad value.
  std::function<bool(std::string_view)> parse;
  /// In a form that parse reads back.
  std::function<std::string()> format;
  /// Its text is YAML that may hold secrets. So parse throws its own error, and format gives only a
  /// summary.
  bool takes_yaml = false;
  /// No error may repeat a value that it refuses.
  bool is_secret = false;
};

/// When a new value takes effect.
enum class TakesEffect : uint8_t { kOnRestart, kOnReload };

struct Setting {
  std::string_view name;
  SettingField field;
  TakesEffect takes_effect;
  std::string_view description;
};

/// Every setting, always in the same order, with fields that refer to `settings`.
std::vector<Setting> setting_table(Settings& settings);

}  // namespace winnow
