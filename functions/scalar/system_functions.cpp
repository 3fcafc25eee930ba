#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "core/types/timestamp.h"
#include "core/version.h"
#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

int64_t now(const Call& call) {
  return call.context.transaction_start;
}

int64_t local_now(const Call& call) {
  return utc_to_local(now(call), call.context.time_zone);
}

std::string version() {
  return fmt::format("PostgreSQL {} (Winnow {})", kPostgresVersion, kVersion);
}

std::string_view current_user(const Call& call) {
  return call.context.user_name;
}

std::string_view current_database() {
  return "winnow";
}

std::string_view current_schema() {
  return "public";
}

std::string_view sleep_for(const Call& call, double seconds) {
  const auto start = std::chrono::steady_clock::now();
  while (std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() <
         seconds) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    call.context.check_interruption();
  }
  return "";
}

}  // namespace

void add_system_functions(FunctionList& table) {
  for (const std::string_view name : {"now", "current_timestamp"}) {
    table.functions.push_back({name, {}, kTimestampTz, vectorize<now>});
  }
  for (const std::string_view name : {"current_user", "current_role", "session_user", "user"}) {
    table.functions.push_back({name, {}, kText, vectorize<current_user>});
  }
  for (const std::string_view name : {"current_database", "current_catalog"}) {
    table.functions.push_back({name, {}, kText, vectorize<current_database>});
  }
  table.functions.push_back({"localtimestamp", {}, kTimestamp, vectorize<local_now>});
  table.functions.push_back({"current_schema", {}, kText, vectorize<current_schema>});
  table.functions.push_back({"version", {}, kText, vectorize<version>});
  table.functions.push_back({.name = "pg_sleep",
                             .parameters = {kDouble},
                             .result = kText,
                             .kernel = vectorize<sleep_for>,
                             .is_volatile = true});
}

}  // namespace winnow
