#include "server/catalog/settings_view.h"

#include "server/session/session_settings.h"

namespace winnow {
namespace {

std::string_view source_in_postgres(std::string_view source) {
  return source == "file"          ? "configuration file"
         : source == "environment" ? "environment variable"
         : source == "flag"        ? "command line"
                                   : source;
}

std::string_view context_of(std::string_view name) {
  if (SessionSettings::can_be_set(name)) {
    return "user";
  }
  return SessionSettings::exists(name) ? "internal" : "postmaster";
}

// A value has its unit with it, as SHOW gives it.
void list_pg_settings(const SystemState& state, RowWriter& rows) {
  constexpr std::nullopt_t kNotKnown = std::nullopt;
  for (const SettingInForce& setting : state.settings) {
    const bool is_of_session = SessionSettings::exists(setting.name);
    if (is_of_session || may_read_system_view(state.user, "settings")) {
      rows.add(setting.name, setting.value, kNotKnown, is_of_session ? "Session" : "Server",
               setting.description, kNotKnown, context_of(setting.name), "string",
               source_in_postgres(setting.source), kNotKnown, kNotKnown, kNotKnown, kNotKnown,
               kNotKnown, kNotKnown, kNotKnown, false);
    }
  }
}

}  // namespace

const View& settings_view() {
  static const View view = {"pg_settings",
                            {{"name", kText},
                             {"setting", kText},
                             {"unit", kText},
                             {"category", kText},
                             {"short_desc", kText},
                             {"extra_desc", kText},
                             {"context", kText},
                             {"vartype", kText},
                             {"source", kText},
                             {"min_val", kText},
                             {"max_val", kText},
                             {"enumvals", kText.array()},
                             {"boot_val", kText},
                             {"reset_val", kText},
                             {"sourcefile", kText},
                             {"sourceline", kInteger},
                             {"pending_restart", kBoolean}},
                            list_pg_settings};
  return view;
}

}  // namespace winnow
