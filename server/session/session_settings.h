#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "core/error.h"
#include "core/time/time_zone.h"
#include "planner/rules/rule_set.h"

namespace winnow {

/// What SET changes and SHOW shows. Names are matched in any case. A plain value, so that a
/// transaction can keep a copy to go back to.
class SessionSettings {
 public:
  explicit SessionSettings(const Settings& server);

  /// Throws 42704 for an unknown name and 22023 for a bad value.
  void set(std::string_view name, std::string_view value);
  /// The same for what a client gives on connecting, which is also what reset goes back to.
  void set_default(std::string_view name, std::string_view value);
  void reset(std::string_view name);
  void reset_all();
  /// Unless they are an admin, they may then lower the server's limits, but not raise them.
  void identify(const User& user);

  /// Those of the current transaction.
  void set_modes(bool read_only, bool repeatable_read);
  void reset_modes() { set_modes(values_.default_read_only, values_.default_repeatable_read); }

  static bool exists(std::string_view name);
  static bool can_be_set(std::string_view name);
  /// Every setting, with "default" or "session" for its source.
  std::vector<SettingInForce> list() const;
  /// Those that PostgreSQL's protocol reports in ParameterStatus, always in the same order.
  std::vector<SettingInForce> reported() const;
  /// Grows with each change, so that a protocol can tell when to look at reported() again.
  uint64_t version() const { return version_; }

  const TimeZone& time_zone() const { return values_.time_zone; }

  struct Values {
    bool partition_bloom_pruning = true;
    bool runtime_filter = true;
    std::chrono::milliseconds statement_timeout{0};
    size_t max_query_memory = 0;
    bool spill = true;
    size_t spill_threshold = 0;
    std::chrono::milliseconds idle_in_transaction_session_timeout{0};
    TimeZone time_zone;
    RuleSet disabled_rules;
    size_t batch_rows = 2048;
    std::string application_name;
    std::string session_authorization = "winnow";
    std::string extra_float_digits = "1";
    std::string search_path = R"("$user", public)";
    std::string client_min_messages = "notice";
    bool is_superuser = true;
    bool default_read_only = false;
    bool default_repeatable_read = false;
    bool read_only = false;
    bool repeatable_read = false;
  };

  const Values& values() const { return values_; }
  /// Goes back to values that were saved earlier.
  void restore(const Values& values);

 private:
  struct Ceilings {
    std::chrono::milliseconds statement_timeout;
    size_t max_query_memory;
    std::chrono::milliseconds idle_in_transaction_session_timeout;
  };

  /// `values` with that setting changed.
  Values changed(Values values, std::string_view name, std::string_view text) const;

  Ceilings ceilings_;
  bool is_held_to_ceilings_ = false;
  Values defaults_;
  Values values_;
  uint64_t version_ = 0;
};

/// The server's settings and the session's as one list, by name.
std::vector<SettingInForce> settings_in_force(const Settings& server,
                                              const SessionSettings& session);

/// 42704.
Error no_such_setting(std::string_view name);

}  // namespace winnow
