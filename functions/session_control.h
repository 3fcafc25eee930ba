#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace winnow {

/// What functions may do to their own session and to others. Any thread of a statement may call it.
class SessionControl {
 public:
  enum class Signal : uint8_t { kCancel, kTerminate };

  virtual int32_t session_id() const = 0;

  /// Returns whether there is such a session. Throws 42501 if the user may not signal it.
  virtual bool signal_session(int32_t id, Signal signal) = 0;

  /// As SET does, or RESET without a value. Returns what SHOW then gives.
  virtual std::string change_setting(std::string_view name, std::optional<std::string_view> value,
                                     bool is_local) = 0;

  /// Returns the name that SET TRANSACTION SNAPSHOT takes.
  virtual std::string export_snapshot() = 0;

 protected:
  ~SessionControl() = default;
};

}  // namespace winnow
