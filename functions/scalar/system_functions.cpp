#include <array>
#include <chrono>
#include <thread>

#include <fmt/core.h>
#include <unistd.h>

#include "core/types/uuid.h"
#include "core/version.h"
#include "functions/catalog/catalog_objects.h"
#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

std::string version() {
  return fmt::format("PostgreSQL {} (Winnow {})", kPostgresVersion, kVersion);
}

std::string_view current_user(const Call& call) {
  return call.context.user_name;
}

std::string_view current_database() {
  return fixed::kDatabase.name;
}

std::string_view current_schema() {
  return fixed::kPublic.name;
}

std::optional<std::string> current_setting(const Call& call, std::string_view name,
                                           Omissible<bool> may_be_missing) {
  auto value = call.context.find_setting ? call.context.find_setting(name) : std::nullopt;
  if (!value && !may_be_missing.value_or(false)) {
    throw Error(sqlstate::kUndefinedObject, "unrecognized configuration parameter {}",
                quote_for_message(name));
  }
  return value;
}

Vector type_of(const Call& call) {
  const Type type = call.arguments[0].type();
  const std::string reference = ObjectReference{type.oid(), type.name()}.encode();
  return Vector::constant(Value::of<std::string_view>(kRegType, reference), call.size);
}

/// Each unit serves until the number would round to 10,240 of it.
std::string pretty_size(const Decimal& bytes) {
  const auto is_below = [](const Decimal& size, int64_t limit) {
    return compare(size.unscaled < 0 ? -size : size, Decimal{limit, 0}) < 0;
  };
  constexpr int64_t kLimit = 10'240;
  std::string text;
  if (is_below(bytes, kLimit)) {
    bytes.format(text);
    return text + " bytes";
  }

  static constexpr std::array<std::string_view, 5> kUnits = {"kB", "MB", "GB", "TB", "PB"};
  const Decimal whole = (bytes - bytes % Decimal{1, 0}).round(0);
  if (whole.scale < 0) {
    throw Error(sqlstate::kNumericValueOutOfRange, "the size is out of range");
  }
  Int128 halves = whole.unscaled / 512;
  size_t unit = 0;
  for (; unit + 1 < kUnits.size() && !is_below({halves, 0}, 2 * kLimit - 1); ++unit) {
    halves /= 1024;
  }
  Decimal{(halves + (halves < 0 ? -1 : 1)) / 2, 0}.format(text);
  return fmt::format("{} {}", text, kUnits[unit]);
}

std::string pretty_integer_size(int64_t bytes) {
  return pretty_size({bytes, 0});
}

/// Version 4 of RFC 4122.
std::string random_uuid() {
  std::string bytes(Uuid::kBytes, '\0');
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw Error(sqlstate::kInternalError, "could not generate random values");
  }
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | 0x40);
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);
  return bytes;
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
  table.begin_topic("System");
  table.define("version", "The version of PostgreSQL that Winnow follows, and its own.")
      .scalar({}, kText, vectorize<version>);
  table.define_names({"current_user", "current_role", "session_user", "user"}, "The user's name.")
      .scalar({}, kPgName, vectorize<current_user>);
  table.define_names({"current_database", "current_catalog"}, "Always `winnow`.")
      .scalar({}, kPgName, vectorize<current_database>);
  table.define("current_schema", "Always `public`.").scalar({}, kPgName, vectorize<current_schema>);
  table.define("current_setting", "What `SHOW` gives. With `true`, NULL for an unknown setting.")
      .scalar({kText, kBoolean}, kText, vectorize<current_setting>)
      .with_omissible(1);
  table.define("pg_typeof", "").scalar({kUnknown}, kRegType, type_of);
  table.define("pg_typeof", "Its type.").scalar({kAnyType}, kRegType, type_of);
  table.define("pg_size_pretty", "A number of bytes in kB, MB or a larger unit.")
      .scalar({kBigInt}, kText, vectorize<pretty_integer_size>)
      .scalar({kNumeric}, kText, vectorize<pretty_size>);
  table.define("gen_random_uuid", "A random uuid of version 4.")
      .scalar({}, kUuid, vectorize<random_uuid>)
      .as_volatile();
  table.define("pg_sleep", "Waits for so many seconds.")
      .scalar({kDouble}, kText, vectorize<sleep_for>)
      .as_volatile();
}

}  // namespace winnow
