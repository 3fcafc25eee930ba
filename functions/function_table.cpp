#include "functions/function_table.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/spelling.h"
#include "core/text.h"
#include "functions/overloads.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// Well-known parts of PostgreSQL, so that they are refused as missing and not as misspelt.
constexpr std::string_view kOnlyInPostgres =
    " <-> @? @@ acldefault aclexplode acosd array_to_json asind atan2d atand convert cosd cotd "
    "cube current_time currval daterange grouping has_foreign_data_wrapper_privilege "
    "has_parameter_privilege has_server_privilege hashtext inet_client_addr "
    "inet_server_addr inet_server_port int4range int8range is_normalized localtime make_time "
    "nextval normalize numrange overlaps plainto_tsquery rollup row_to_json set_bit "
    "setseed setval sind tand timeofday to_ascii to_json to_number to_regcollation to_regoper "
    "to_regoperator to_tsquery to_tsvector tsrange tstzrange txid_current unistr "
    "websearch_to_tsquery xmlagg xpath ~<~ ~>~ ";

/// In the order of their names.
const std::vector<Function>& function_table() {
  static const std::vector<Function> table = [] {
    std::vector<Function> functions = list_functions();
    std::ranges::stable_sort(functions, {}, &Function::name);
    return functions;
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
          name.starts_with("pg_") || name.starts_with("_pg_") || name.starts_with("json"));
}

std::string hint_for(std::string_view name) {
  if (!find_functions(name).empty()) {
    return "You might need to add explicit type casts.";
  }
  if (name == "find_id") {
    return "It gives a table: SELECT * FROM find_id('...').";
  }
  std::vector<std::string_view> names;
  for (const Function& function : function_table()) {
    if (!function.summary.empty() && !is_operator(function.name)) {
      names.push_back(function.name);
    }
  }
  const auto closest = is_operator(name) ? std::nullopt : closest_spelling(name, names);
  return closest ? fmt::format("Perhaps you meant the function \"{}\".", *closest) : "";
}

Error no_such_function(std::string_view name, std::span<const Type> arguments) {
  const std::string call = spell_call(name, arguments);
  const bool is_infix = is_operator(name);
  // PostgreSQL has far more functions on these types than Winnow has.
  const bool has_rare_argument =
      !find_functions(name).empty() && std::ranges::any_of(arguments, [](Type type) {
        return type == kPgJson || type == kOidVector;
      });
  if (is_only_in_postgres(name) || has_rare_argument) {
    return not_supported(fmt::format("the {} {}", is_infix ? "operator" : "function", call));
  }
  return (is_infix ? Error(sqlstate::kUndefinedFunction, "operator does not exist: {}", call)
                   : Error(sqlstate::kUndefinedFunction, "function {} does not exist", call))
      .with_hint(hint_for(name));
}

}  // namespace

std::vector<Function> list_functions() {
  FunctionList functions;
  add_arithmetic(functions);
  add_mathematics(functions);
  add_comparisons(functions);
  add_conditionals(functions);
  add_text_functions(functions);
  add_formatting_functions(functions);
  add_like_operators(functions);
  add_regex_functions(functions);
  add_token_functions(functions);
  add_encoding_functions(functions);
  add_time_arithmetic(functions);
  add_time_fields(functions);
  add_time_conversions(functions);
  add_number_patterns(functions);
  add_network_functions(functions);
  add_array_functions(functions);
  add_jsonb_functions(functions);
  add_json_functions(functions);
  add_bloom_functions(functions);
  add_series(functions);
  add_system_functions(functions);
  add_session_functions(functions);
  add_object_functions(functions);
  add_key_functions(functions);
  add_server_functions(functions);
  add_privilege_functions(functions);
  add_casts(functions);
  add_basic_aggregates(functions);
  add_list_aggregates(functions);
  add_ordered_set_aggregates(functions);
  add_statistical_aggregates(functions);
  add_window_functions(functions);
  return std::move(functions.functions);
}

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
  return name == "not" || name.starts_with("is ") || name.starts_with('.') ||
         std::ranges::none_of(name, is_letter);
}

}  // namespace winnow
