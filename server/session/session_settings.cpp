#include "server/session/session_settings.h"

#include <algorithm>

#include "config/units.h"
#include "core/error.h"
#include "core/text.h"
#include "server/access/rights.h"
#include "server/session/session_setting_table.h"

namespace winnow {
namespace {

using Values = SessionSettings::Values;

const SessionSetting* find_definition(std::string_view name) {
  const std::span<const SessionSetting> table = session_setting_table();
  const auto found = std::ranges::find_if(table, [&](const SessionSetting& definition) {
    return equals_ignoring_case(definition.name, name);
  });
  return found == table.end() ? nullptr : &*found;
}

/// 0 is no limit.
template <typename Amount>
bool is_looser(Amount value, Amount ceiling) {
  return ceiling != Amount(0) && (value == Amount(0) || value > ceiling);
}

template <typename Amount>
void tighten(Amount& value, Amount ceiling) {
  value = is_looser(value, ceiling) ? ceiling : value;
}

template <typename Amount>
void require_no_looser(std::string_view name, Amount value, Amount ceiling,
                       std::string (*format)(Amount)) {
  if (is_looser(value, ceiling)) {
    throw Error(sqlstate::kInsufficientPrivilege,
                "permission denied to raise {} above the server's {}", name, format(ceiling));
  }
}

const SessionSetting& require_changeable(std::string_view name) {
  const SessionSetting* definition = find_definition(name);
  if (!definition) {
    throw no_such_setting(name);
  }
  if (!definition->assign) {
    throw Error(sqlstate::kCannotChangeRuntimeParameter, "parameter {} cannot be changed",
                quote_for_message(definition->name));
  }
  return *definition;
}

void assign(const SessionSetting& definition, std::string_view text, Values& values) {
  require_valid_text(text);
  if (!definition.assign(values, text)) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid value for parameter {}: {}",
                quote_for_message(definition.name), quote_for_message(text));
  }
}

SettingInForce describe(const SessionSetting& definition, const Values& values,
                        const Values& defaults) {
  std::string value = definition.show(values);
  const char* source = value == definition.show(defaults) ? "default" : "session";
  return {std::string(definition.name), std::move(value), source,
          std::string(definition.description)};
}

}  // namespace

std::vector<SettingInForce> settings_in_force(const Settings& server,
                                              const SessionSettings& session) {
  std::vector<SettingInForce> settings = server.in_force;
  for (SettingInForce& own : session.list()) {
    const auto shared = std::ranges::find(settings, own.name, &SettingInForce::name);
    if (shared == settings.end()) {
      settings.push_back(std::move(own));
    } else if (shared->value != own.value) {
      shared->value = own.value;
      shared->source = "session";
    }
  }
  std::ranges::sort(settings, {},
                    [](const SettingInForce& setting) { return to_lower(setting.name); });
  return settings;
}

Error no_such_setting(std::string_view name) {
  constexpr std::string_view kOnlyInPostgres = " idle_session_timeout role temp_buffers work_mem ";
  if (kOnlyInPostgres.find(' ' + to_lower(name) + ' ') != std::string_view::npos) {
    return not_supported("the setting " + quote_for_message(name));
  }
  return Error(sqlstate::kUndefinedObject, "unrecognized configuration parameter {}",
               quote_for_message(name));
}

SessionSettings::SessionSettings(const Settings& server)
    : ceilings_{server.statement_timeout, server.max_query_memory,
                server.idle_in_transaction_session_timeout} {
  defaults_.statement_timeout = server.statement_timeout;
  defaults_.max_query_memory = server.max_query_memory;
  defaults_.idle_in_transaction_session_timeout = server.idle_in_transaction_session_timeout;
  values_ = defaults_;
}

void SessionSettings::identify(const User& user) {
  is_held_to_ceilings_ = user.role != Role::kAdmin;
  for (Values* values : {&defaults_, &values_}) {
    values->session_authorization = user.name;
    values->is_superuser = is_superuser(user);
    if (is_held_to_ceilings_) {
      tighten(values->statement_timeout, ceilings_.statement_timeout);
      tighten(values->max_query_memory, ceilings_.max_query_memory);
      tighten(values->idle_in_transaction_session_timeout,
              ceilings_.idle_in_transaction_session_timeout);
    }
  }
  ++version_;
}

Values SessionSettings::changed(Values values, std::string_view name, std::string_view text) const {
  if (equals_ignoring_case(name, "session_authorization")) {
    throw not_supported("changing the session's user");
  }
  assign(require_changeable(name), text, values);
  if (is_held_to_ceilings_) {
    require_no_looser("statement_timeout", values.statement_timeout, ceilings_.statement_timeout,
                      format_duration);
    require_no_looser("max_query_memory", values.max_query_memory, ceilings_.max_query_memory,
                      format_bytes);
    require_no_looser("idle_in_transaction_session_timeout",
                      values.idle_in_transaction_session_timeout,
                      ceilings_.idle_in_transaction_session_timeout, format_duration);
  }
  return values;
}

void SessionSettings::set(std::string_view name, std::string_view value) {
  restore(changed(values_, name, value));
}

void SessionSettings::set_default(std::string_view name, std::string_view value) {
  defaults_ = changed(defaults_, name, value);
  reset(name);
  reset_modes();
}

void SessionSettings::reset(std::string_view name) {
  // The user is the one that the session began with.
  if (!equals_ignoring_case(name, "session_authorization")) {
    set(name, require_changeable(name).show(defaults_));
  }
}

void SessionSettings::reset_all() {
  const Values before = values_;
  restore(defaults_);
  set_modes(before.read_only, before.repeatable_read);
}

void SessionSettings::set_modes(bool read_only, bool repeatable_read) {
  values_.read_only = read_only;
  values_.repeatable_read = repeatable_read;
}

void SessionSettings::restore(const Values& values) {
  values_ = values;
  ++version_;
}

bool SessionSettings::exists(std::string_view name) {
  return find_definition(name) != nullptr;
}

bool SessionSettings::can_be_set(std::string_view name) {
  const SessionSetting* definition = find_definition(name);
  return definition && definition->assign;
}

std::vector<SettingInForce> SessionSettings::list() const {
  std::vector<SettingInForce> settings;
  settings.reserve(session_setting_table().size());
  for (const SessionSetting& definition : session_setting_table()) {
    settings.push_back(describe(definition, values_, defaults_));
  }
  return settings;
}

std::vector<SettingInForce> SessionSettings::reported() const {
  std::vector<SettingInForce> settings;
  for (const SessionSetting& definition : session_setting_table()) {
    if (definition.reported) {
      settings.push_back(describe(definition, values_, defaults_));
    }
  }
  return settings;
}

}  // namespace winnow
