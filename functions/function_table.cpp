#include "functions/function_table.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"
#include "functions/casts.h"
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
    add_network_functions(functions);
    add_system_functions(functions);
    add_basic_aggregates(functions);
    std::ranges::stable_sort(functions.functions, {}, &Function::name);
    return std::move(functions.functions);
  }();
  return table;
}

/// How well a signature fits, by PostgreSQL's rules in their order. More is better.
struct Fit {
  int exact = 0;      ///< Arguments that need no cast.
  int preferred = 0;  ///< Arguments cast to the preferred type of their kind.
  int alike = 0;      ///< Unknown arguments that take the type of a known one.
  int guessed = 0;    ///< Unknown arguments taken for text or, less likely, for a preferred type.
  bool specific = false;  ///< No parameter is polymorphic.

  auto operator<=>(const Fit&) const = default;
};

/// The type that kAnyElement stands for in this call, if the arguments agree on one.
std::optional<Type> find_element_type(const Signature& declared, std::span<const Type> arguments) {
  std::vector<Type> elements;
  bool has_array = declared.result == kAnyArray;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (declared.parameters[index] == kAnyElement) {
      elements.push_back(arguments[index]);
    } else if (declared.parameters[index] == kAnyArray) {
      has_array = true;
      elements.push_back(arguments[index].element());
    }
  }
  const std::optional<Type> element = common_type(elements);
  return element && element->is_array && has_array ? std::nullopt : element;
}

std::optional<Signature> instantiate(const Function& function, std::span<const Type> arguments) {
  const size_t count = function.parameters.size();
  if (function.is_variadic ? arguments.size() < count : arguments.size() != count) {
    return std::nullopt;
  }
  Signature signature{&function, function.parameters, function.result};
  signature.parameters.resize(arguments.size(), count > 0 ? function.parameters.back() : kUnknown);

  const std::optional<Type> element = find_element_type(signature, arguments);
  if (!element) {
    return std::nullopt;
  }
  const auto substitute = [&](Type& type) {
    if (type.id == TypeId::kAnyElement) {
      type = type.is_array ? element->array() : *element;
    }
  };
  substitute(signature.result);
  for (size_t index = 0; index < arguments.size(); ++index) {
    Type& parameter = signature.parameters[index];
    substitute(parameter);
    if (parameter == kAnyType) {
      parameter = arguments[index] == kUnknown ? kText : arguments[index];
    }
  }
  return signature;
}

std::optional<Fit> measure_fit(const Signature& signature, std::span<const Type> arguments) {
  Fit fit;
  fit.specific = std::ranges::none_of(signature.function->parameters, [](Type type) {
    return type.id == TypeId::kAny || type.id == TypeId::kAnyElement;
  });
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Type parameter = signature.parameters[index];
    const int preferred = parameter == kDouble || parameter == kTimestampTz ? 1 : 0;
    if (arguments[index] == kUnknown) {
      fit.alike += std::ranges::count(arguments, parameter) > 0 ? 1 : 0;
      fit.guessed += parameter == kText ? 2 : preferred;
    } else if (arguments[index] == parameter) {
      ++fit.exact;
    } else if (can_cast(arguments[index], parameter, CastContext::kImplicit)) {
      fit.preferred += preferred;
    } else {
      return std::nullopt;
    }
  }
  return fit;
}

std::string spell_call(std::string_view name, std::span<const Type> arguments) {
  std::vector<std::string> types(arguments.size());
  std::ranges::transform(arguments, types.begin(), &Type::name);
  if (!is_operator(name) || types.empty()) {
    return fmt::format("{}({})", name, fmt::join(types, ", "));
  }
  return fmt::format("{}{} {}", types.size() == 2 ? types.front() + ' ' : "", name, types.back());
}

bool is_only_in_postgres(std::string_view name, std::span<const Type> arguments) {
  const auto any = [&](auto test) { return std::ranges::any_of(arguments, test); };
  const bool is_sum = name == "+" || name == "-";
  return kOnlyInPostgres.find(fmt::format(" {} ", name)) != std::string_view::npos ||
         name.starts_with("pg_") || name.starts_with("json") || any(&Type::is_array) ||
         (is_sum && any([](Type type) { return type == kInet; })) ||
         (is_sum && any(&Type::is_time) && !any(&Type::is_number)) ||
         ((name == "<<" || name == ">>") && std::ranges::all_of(arguments, &Type::is_integer));
}

Error no_such_function(std::string_view name, std::span<const Type> arguments) {
  const std::string call = spell_call(name, arguments);
  const bool is_infix = is_operator(name);
  if (is_only_in_postgres(name, arguments)) {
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
  std::optional<Signature> best;
  std::optional<Fit> best_fit;
  for (const Function& function : find_functions(name)) {
    std::optional<Signature> signature = instantiate(function, arguments);
    if (const auto fit = signature ? measure_fit(*signature, arguments) : std::nullopt;
        fit > best_fit) {
      best = std::move(signature);
      best_fit = fit;
    }
  }
  if (!best) {
    throw no_such_function(name, arguments);
  }

  // In PostgreSQL, arithmetic on nothing but unknowns might as well be on times or addresses.
  const bool all_unknown = std::ranges::count(arguments, kUnknown) == std::ssize(arguments);
  if (all_unknown && is_operator(name) && best->result.is_number()) {
    throw Error(sqlstate::kAmbiguousFunction, "operator is not unique: {}",
                spell_call(name, arguments))
        .with_hint("You might need to add explicit type casts.");
  }
  return *std::move(best);
}

bool is_operator(std::string_view name) {
  return name == "not" || name.starts_with("is ") || std::ranges::none_of(name, is_letter);
}

}  // namespace winnow
