#include "server/session/session_setting_table.h"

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

template <auto Member>
std::string show_flag(const Values& values) {
  return values.*Member ? "on" : "off";
}

template <auto Member>
bool assign_flag(Values& values, std::string_view text) {
  return assign_if_valid(try_parse_boolean(text), values.*Member);
}

template <auto Member>
std::string show_duration(const Values& values) {
  return format_duration(values.*Member);
}

template <auto Member>
bool assign_duration(Values& values, std::string_view text) {
  return assign_if_valid(parse_duration(text), values.*Member);
}

template <auto Member>
std::string show_bytes(const Values& values) {
  return format_bytes(values.*Member);
}

template <auto Member>
bool assign_bytes(Values& values, std::string_view text) {
  return assign_if_valid(parse_bytes(text), values.*Member);
}

template <auto Member>
std::string show_isolation(const Values& values) {
  return values.*Member ? "repeatable read" : "read committed";
}

bool assign_default_isolation(Values& values, std::string_view text) {
  require_only(text, "default_transaction_isolation",
               {"readcommitted", "readuncommitted", "repeatableread"});
  values.default_repeatable_read = to_lower(text).find("repeatable") != std::string::npos;
  return true;
}

/// It is copied into the history with each statement, so it is cut short, as in PostgreSQL.
bool assign_application_name(Values& values, std::string_view text) {
  size_t length = std::min<size_t>(text.size(), 63);
  while (length < text.size() && is_continuation_byte(text[length])) {
    --length;
  }
  values.application_name = text.substr(0, length);
  return true;
}

bool assign_message_level(Values& values, std::string_view text) {
  const std::string level = to_lower(text);
  if (!level.starts_with("debug") && level != "log" && level != "info" && level != "notice" &&
      level != "warning" && level != "error") {
    return false;
  }
  values.client_min_messages = level;
  return true;
}

/// Any order of the schemas that are always searched comes to the same.
bool assign_search_path(Values& values, std::string_view text) {
  require_only(text, "search_path",
               {"public", "$user,public", "public,$user", "pg_catalog,public", "public,pg_catalog",
                "pg_catalog,$user,public", "$user,public,pg_catalog", "public,public",
                "public,$user,public"});
  values.search_path = text;
  return true;
}

std::string on(const Values& /*values*/) {
  return "on";
}

std::string off(const Values& /*values*/) {
  return "off";
}

std::string c_locale(const Values& /*values*/) {
  return "C";
}

/// For a switch that asks for nothing which a client could miss.
bool accept_either(Values& /*values*/, std::string_view text) {
  return try_parse_boolean(text).has_value();
}

constexpr bool kReported = true;
constexpr int64_t kMostBatchRows = 65536;

constexpr auto kDefinitions = std::to_array<SessionSetting>({
    {"partition_bloom_pruning",
     "Whether scans ask partition filters. The index is asked either way.",
     show_flag<&Values::partition_bloom_pruning>, assign_flag<&Values::partition_bloom_pruning>},
    {"runtime_filter", "Whether joins hand their keys to scans. Answers stay the same.",
     show_flag<&Values::runtime_filter>, assign_flag<&Values::runtime_filter>},
    {"statement_timeout", "How long a statement may run; 0 for no limit.",
     show_duration<&Values::statement_timeout>, assign_duration<&Values::statement_timeout>},
    {"idle_in_transaction_session_timeout",
     "How long the client may be silent with a transaction or a cursor open; 0 for no limit.",
     show_duration<&Values::idle_in_transaction_session_timeout>,
     assign_duration<&Values::idle_in_transaction_session_timeout>},
    {"max_query_memory", "The most that one statement may hold.",
     show_bytes<&Values::max_query_memory>, assign_bytes<&Values::max_query_memory>},
    {"spill", "Whether a statement that is short of memory moves rows to disk, or fails.",
     show_flag<&Values::spill>, assign_flag<&Values::spill>},
    {"spill_threshold",
     "Unless 0, an operator spills once it holds this much. Answers stay the same.",
     show_bytes<&Values::spill_threshold>, assign_bytes<&Values::spill_threshold>},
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
     assign_application_name, kReported},
    {"session_authorization", "The user's name.", show_text<&Values::session_authorization>,
     nullptr, kReported},
    {"is_superuser", "Whether the user is an admin of all tables.",
     show_flag<&Values::is_superuser>, nullptr, kReported},
    {"client_min_messages", "The least severe notices that are sent.",
     show_text<&Values::client_min_messages>, assign_message_level},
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
    {"search_path", "Where tables are looked for.", show_text<&Values::search_path>,
     assign_search_path},
    {"transaction_isolation", "The level of the current transaction.",
     show_isolation<&Values::repeatable_read>},
    {"transaction_read_only", "Whether the current transaction is read-only.",
     show_flag<&Values::read_only>},
    {"default_transaction_isolation", "The level that a transaction starts with.",
     show_isolation<&Values::default_repeatable_read>, assign_default_isolation},
    {"default_transaction_read_only", "Whether a transaction starts read-only.",
     show_flag<&Values::default_read_only>, assign_flag<&Values::default_read_only>, kReported},
    {"bytea_output", "How bytes are shown.", [](const Values&) { return std::string("hex"); },
     [](Values&, std::string_view text) { return require_only(text, "bytea_output", {"hex"}); }},
    {"lock_timeout", "Only statement_timeout ends a wait.",
     [](const Values&) { return std::string("0"); },
     [](Values&, std::string_view text) { return require_only(text, "lock_timeout", {"0"}); }},
    {"synchronous_commit", "A commit is always durable.", on, accept_either},
    {"jit", "Nothing is compiled.", off, accept_either},
    {"row_security", "There are no policies.", on, accept_either},
    {"in_hot_standby", "There are no standbys.", off, nullptr, kReported},
    {"lc_collate", "Text is ordered by its bytes.", c_locale},
    {"lc_ctype", "Only ASCII's letters have a case.", c_locale},
    {"max_identifier_length", "PostgreSQL's limit. Longer names are kept whole.",
     [](const Values&) { return std::string("63"); }},
    {"max_index_keys", "PostgreSQL's limit, which drivers ask for.",
     [](const Values&) { return std::string("32"); }},
    {"block_size", "The unit of pg_class.relpages.",
     [](const Values&) { return std::string("8192"); }},
    {"default_table_access_method", "The only one.",
     [](const Values&) { return std::string("winnow"); }},
    {"default_tablespace", "There are no others.", [](const Values&) { return std::string(); }},
    {"server_version", "The PostgreSQL whose dialect this is.",
     [](const Values&) { return fmt::format("{} (Winnow {})", kPostgresVersion, kVersion); },
     nullptr, kReported},
    {"server_version_num", "The same, as a number.",
     [](const Values&) { return std::string(kPostgresVersionNumber); }},
    {"server_encoding", "How text is stored.", [](const Values&) { return std::string("UTF8"); },
     nullptr, kReported},
    {"integer_datetimes", "Times are whole microseconds.", on, nullptr, kReported},
});

}  // namespace

std::span<const SessionSetting> session_setting_table() {
  return kDefinitions;
}

}  // namespace winnow
