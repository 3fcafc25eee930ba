#include "server/session/session_settings.h"

#include <algorithm>
#include <array>

#include "config/units.h"
#include "core/error.h"
#include "core/numeric/number.h"
#include "core/text.h"
#include "core/version.h"

namespace winnow {
namespace {

using Values = SessionSettings::Values;

struct Definition {
  std::string_view name;
  std::string_view description;
  std::string (*show)(const Values&);
  /// Returns whether the text was valid. Null for a setting that cannot be changed.
  bool (*assign)(Values&, std::string_view) = nullptr;
  bool reported = false;
};

template <typename T>
bool assign_if_valid(const std::optional<T>& parsed, T& setting) {
  setting = parsed.value_or(setting);
  return parsed.has_value();
}

template <auto Member>
std::string show_text(const Values& values) {
  return values.*Member;
}

template <auto Member>
bool assign_text(Values& values, std::string_view text) {
  values.*Member = text;
  return true;
}

/// For a setting with one behaviour, which clients spell in several ways. Any other is refused.
bool require_only(std::string_view text, std::string_view name,
                  std::initializer_list<std::string_view> spellings) {
  std::string plain = to_lower(text);
  std::erase_if(plain, [](char c) { return c == '-' || c == '"' || c == '\'' || is_space(c); });
  if (std::ranges::count(spellings, plain) == 0) {
    throw not_supported(fmt::format("{} = {}", name, quote_for_message(text)));
  }
  return true;
}

std::string on(const Values& /*values*/) {
  return "on";
}

constexpr bool kReported = true;
constexpr int64_t kMostBatchRows = 65536;

constexpr auto kDefinitions = std::to_array<Definition>({
    {"partition_bloom_pruning",
     "Whether scans ask partition filters. The index is asked either way.",
     [](const Values& values) -> std::string {
       return values.partition_bloom_pruning ? "on" : "off";
     },
     [](Values& values, std::string_view text) {
       return assign_if_valid(try_parse_boolean(text), values.partition_bloom_pruning);
     }},
    {"runtime_filter", "Whether joins hand their keys to scans. Answers stay the same.",
     [](const Values& values) -> std::string { return values.runtime_filter ? "on" : "off"; },
     [](Values& values, std::string_view text) {
       return assign_if_valid(try_parse_boolean(text), values.runtime_filter);
     }},
    {"statement_timeout", "How long a statement may run; 0 for no limit.",
     [](const Values& values) { return format_duration(values.statement_timeout); },
     [](Values& values, std::string_view text) {
       return assign_if_valid(parse_duration(text), values.statement_timeout);
     }},
    {"max_query_memory", "The most that one statement may hold.",
     [](const Values& values) { return format_bytes(values.max_query_memory); },
     [](Values& values, std::string_view text) {
       return assign_if_valid(parse_bytes(text), values.max_query_memory);
     }},
    {"disabled_rules", "Optimiser rules to skip, or all. Answers stay the same.",
     [](const Values& values) { return values.disabled_rules.format(); },
     [](Values& values, std::string_view text) {
       values.disabled_rules = RuleSet::parse(text);
       return true;
     }},
    {"batch_rows", "How many rows operators pass at a time, up to 65536. Answers stay the same.",
     [](const Values& values) { return std::to_string(values.batch_rows); },
     [](Values& values, std::string_view text) {
       const int64_t rows = try_parse_integer(text).value_or(0);
       const bool is_valid = rows > 0 && rows <= kMostBatchRows;
       return assign_if_valid(is_valid ? std::optional<size_t>(rows) : std::nullopt,
                              values.batch_rows);
     }},
    {"TimeZone", "The zone in which times are shown, and read if they give none.",
     [](const Values& values) { return values.time_zone.name(); },
     [](Values& values, std::string_view text) {
       return assign_if_valid(TimeZone::find(text), values.time_zone);
     },
     kReported},
    {"application_name", "What the client calls itself.", show_text<&Values::application_name>,
     assign_text<&Values::application_name>, kReported},
    {"session_authorization", "The user's name.", show_text<&Values::session_authorization>,
     assign_text<&Values::session_authorization>, kReported},
    {"client_encoding", "Text is never converted.",
     [](const Values&) { return std::string("UTF8"); },
     [](Values&, std::string_view text) {
       return require_only(text, "client_encoding", {"utf8", "unicode", "sql_ascii"});
     },
     kReported},
    {"DateStyle", "How dates are shown.", [](const Values&) { return std::string("ISO, MDY"); },
     [](Values&, std::string_view text) {
       return require_only(text, "DateStyle", {"iso", "iso,mdy", "iso,dmy", "iso,ymd"});
     },
     kReported},
    {"IntervalStyle", "How intervals are shown.",
     [](const Values&) { return std::string("postgres"); },
     [](Values&, std::string_view text) {
       return require_only(text, "IntervalStyle", {"postgres"});
     },
     kReported},
    {"standard_conforming_strings", "A backslash in a string is itself.", on,
     [](Values&, std::string_view text) {
       return require_only(text, "standard_conforming_strings", {"on", "true"});
     },
     kReported},
    {"extra_float_digits", "Doubles are always shown exactly, in the fewest digits.",
     show_text<&Values::extra_float_digits>,
     [](Values& values, std::string_view text) {
       return require_only(text, "extra_float_digits", {"1", "2", "3"}) &&
              assign_text<&Values::extra_float_digits>(values, text);
     }},
    {"search_path", "Where tables are looked for.",
     [](const Values&) { return std::string("public"); },
     [](Values&, std::string_view text) {
       return require_only(text, "search_path", {"public", "$user,public"});
     }},
    {"transaction_isolation", "The level of the current transaction.",
     [](const Values& values) -> std::string {
       return values.repeatable_read ? "repeatable read" : "read committed";
     }},
    {"server_version", "The PostgreSQL whose dialect this is.",
     [](const Values&) { return fmt::format("{} (Winnow {})", kPostgresVersion, kVersion); },
     nullptr, kReported},
    {"server_version_num", "The same, as a number.",
     [](const Values&) { return std::string(kPostgresVersionNumber); }},
    {"server_encoding", "How text is stored.", [](const Values&) { return std::string("UTF8"); },
     nullptr, kReported},
    {"integer_datetimes", "Times are whole microseconds.", on, nullptr, kReported},
});

const Definition* find_definition(std::string_view name) {
  const auto* found = std::ranges::find_if(kDefinitions, [&](const Definition& definition) {
    return equals_ignoring_case(definition.name, name);
  });
  return found == kDefinitions.end() ? nullptr : found;
}

const Definition& require_changeable(std::string_view name) {
  const Definition* definition = find_definition(name);
  if (!definition) {
    throw no_such_setting(name);
  }
  if (!definition->assign) {
    throw Error(sqlstate::kCannotChangeRuntimeParameter, "parameter {} cannot be changed",
                quote_for_message(definition->name));
  }
  return *definition;
}

void assign(const Definition& definition, std::string_view text, Values& values) {
  require_valid_text(text);
  if (!definition.assign(values, text)) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid value for parameter {}: {}",
                quote_for_message(definition.name), quote_for_message(text));
  }
}

SettingInForce describe(const Definition& definition, const Values& values,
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
  constexpr std::string_view kOnlyInPostgres =
      " bytea_output client_min_messages default_transaction_isolation "
      "default_transaction_read_only "
      "idle_in_transaction_session_timeout jit lock_timeout max_connections max_identifier_length "
      "row_security synchronous_commit transaction_read_only work_mem ";
  if (kOnlyInPostgres.find(' ' + to_lower(name) + ' ') != std::string_view::npos) {
    return not_supported("the setting " + quote_for_message(name));
  }
  return Error(sqlstate::kUndefinedObject, "unrecognized configuration parameter {}",
               quote_for_message(name));
}

SessionSettings::SessionSettings(const Settings& server) {
  defaults_.statement_timeout = server.statement_timeout;
  defaults_.max_query_memory = server.max_query_memory;
  values_ = defaults_;
}

void SessionSettings::set(std::string_view name, std::string_view value) {
  if (equals_ignoring_case(name, "session_authorization")) {
    throw not_supported("changing the session's user");
  }
  assign(require_changeable(name), value, values_);
  ++version_;
}

void SessionSettings::set_default(std::string_view name, std::string_view value) {
  assign(require_changeable(name), value, defaults_);
  reset(name);
}

void SessionSettings::reset(std::string_view name) {
  const Definition& definition = require_changeable(name);
  assign(definition, definition.show(defaults_), values_);
  ++version_;
}

void SessionSettings::reset_all() {
  const bool repeatable_read = values_.repeatable_read;
  restore(defaults_);
  set_repeatable_read(repeatable_read);
}

void SessionSettings::restore(const Values& values) {
  values_ = values;
  ++version_;
}

bool SessionSettings::exists(std::string_view name) {
  return find_definition(name) != nullptr;
}

std::vector<SettingInForce> SessionSettings::list() const {
  std::vector<SettingInForce> settings;
  settings.reserve(kDefinitions.size());
  for (const Definition& definition : kDefinitions) {
    settings.push_back(describe(definition, values_, defaults_));
  }
  return settings;
}

std::vector<SettingInForce> SessionSettings::reported() const {
  std::vector<SettingInForce> settings;
  for (const Definition& definition : kDefinitions) {
    if (definition.reported) {
      settings.push_back(describe(definition, values_, defaults_));
    }
  }
  return settings;
}

}  // namespace winnow
