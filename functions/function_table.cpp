#include "functions/function_table.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"
#include "functions/overloads.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// Well-known parts of PostgreSQL, so that they are refused as missing and not as misspelt.
constexpr std::string_view kOnlyInPostgres =
    " !~ !~* # #> #>> & -> ->> <@ ? ?& ?| @> ^ abbrev age array_agg array_length array_to_string "
    "ascii broadcast btrim cardinality char_length character_length chr clock_timestamp concat "
    "concat_ws corr cube current_date current_setting current_time date date_bin date_part "
    "date_trunc decode div encode every exp float8 format gen_random_uuid generate_series "
    "greatest initcap int4 int8 isfinite json_agg jsonb_agg lag lead least left ln localtime log "
    "lpad ltrim make_interval make_timestamp md5 mod mode netmask network percentile_cont "
    "percentile_disc pg_typeof pi position pow power quote_ident quote_literal random rank "
    "regexp_match regexp_replace repeat replace reverse right rollup row row_number rpad rtrim "
    "set_config set_masklen sha256 sign split_part sqrt statement_timestamp stddev stddev_pop "
    "stddev_samp string_agg string_to_array strpos substr substring text timezone to_char to_date "
    "to_hex to_json to_jsonb to_timestamp transaction_timestamp translate trim trunc unnest "
    "var_pop var_samp variance | ~ ~* ";

const std::vector<Function>& function_table() {
  static const std::vector<Function> table = [] {
    FunctionList functions;
    add_arithmetic(functions);
    add_comparisons(functions);
    add_text_functions(functions);
    add_time_arithmetic(functions);
    add_time_fields(functions);
    add_time_conversions(functions);
    add_number_patterns(functions);
    add_network_functions(functions);
    add_system_functions(functions);
    add_casts(functions);
    add_basic_aggregates(functions);
    std::ranges::stable_sort(functions.functions, {}, &Function::name);
    return std::move(functions.functions);
  }();
  return table;
}

std::string spell_call(std::string_view name, std::span<const Type> arguments) {
  std::vector<std::string> types(arguments.size());
  std::ranges::transform(arguments, types.begin(), &Type::name);
  if (!is_operator(name) || types.empty()) {
    return fmt::format("{}({})", name, fmt::join(types, ", "));
  }
  return fmt::format("{}{} {}", types.size() == 2 ? types.front() + ' ' : "", name, types.back());
}

bool is_only_in_postgres(std::string_view name) {
  return find_functions(name).empty() &&
         (kOnlyInPostgres.find(fmt::format(" {} ", name)) != std::string_view::npos ||
          name.starts_with("pg_") || name.starts_with("json"));
}

Error no_such_function(std::string_view name, std::span<const Type> arguments) {
  const std::string call = spell_call(name, arguments);
  const bool is_infix = is_operator(name);
  if (is_only_in_postgres(name)) {
    return not_supported(fmt::format("the {} {}", is_infix ? "operator" : "function", call));
  }
  return (is_infix ? Error(sqlstate::kUndefinedFunction, "operator does not exist: {}", call)
                   : Error(sqlstate::kUndefinedFunction, "function {} does not exist", call))
      .with_hint(find_functions(name).empty() ? "" : "You might need to add explicit type casts.");
}

}  // namespace

std::span<const Function> find_functions(std::string_view name) {
  return std::ranges::equal_range(function_table(), name, {}, &Function::name);
}

Signature resolve_function(std::string_view name, std::span<const Type> arguments) {
  std::vector<Signature> best = best_signatures(find_functions(name), arguments, is_operator(name));
  if (best.empty()) {
    throw no_such_function(name, arguments);
  }
  if (best.size() > 1) {
    const std::string call = spell_call(name, arguments);
    throw(is_operator(name)
              ? Error(sqlstate::kAmbiguousFunction, "operator is not unique: {}", call)
              : Error(sqlstate::kAmbiguousFunction, "function {} is not unique", call))
        .with_hint("You might need to add explicit type casts.");
  }
  return std::move(best.front());
}

bool is_operator(std::string_view name) {
  return name == "not" || name.starts_with("is ") || std::ranges::none_of(name, is_letter);
}

}  // namespace winnow
