#pragma once

#include <span>
#include <string>
#include <string_view>

#include "server/session/session_settings.h"

namespace winnow {

/// How one of a session's settings is shown and changed.
struct SessionSetting {
  std::string_view name;
  std::string_view description;
  std::string (*show)(const SessionSettings::Values&);
  /// Returns whether the text was valid. Null for a setting that cannot be changed.
  bool (*assign)(SessionSettings::Values&, std::string_view) = nullptr;
  bool reported = false;  ///< In ParameterStatus.
};

std::span<const SessionSetting> session_setting_table();

}  // namespace winnow
