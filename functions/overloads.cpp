#include "functions/overloads.h"

#include <algorithm>

#include "functions/casts.h"

namespace winnow {
namespace {

using Candidates = std::vector<Signature>;

bool is_polymorphic(Type type) {
  return type.id == TypeId::kAny || type.id == TypeId::kAnyElement;
}

/// The type that stands for all those of the same kind. It is the preferred one among them.
Type category_of(Type type) {
  if (is_polymorphic(type)) {
    return kAnyType;
  }
  if (type.is_array) {
    return kText.array();
  }
  if (type.is_number()) {
    return kDouble;
  }
  if (type.is_time() || type == kDate) {
    return kTimestampTz;
  }
  if (type.is_string() || type == kPgName) {
    return kText;
  }
  if (type.is_reference()) {
    return kOid;
  }
  return type == kCidr ? kInet : type;
}

bool is_preferred(Type type) {
  return !is_polymorphic(type) && type == category_of(type);
}

/// The parameter as the table has it.
Type declared(const Signature& signature, size_t index) {
  const std::vector<Type>& parameters = signature.function->parameters;
  return parameters[std::min(index, parameters.size() - 1)];
}

/// The type that kAnyElement stands for in this call, if the arguments agree on one.
std::optional<Type> find_element_type(const Signature& signature, std::span<const Type> arguments) {
  std::vector<Type> elements;
  bool has_array = signature.result == kAnyArray;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (signature.parameters[index] == kAnyElement) {
      elements.push_back(arguments[index]);
    } else if (signature.parameters[index] == kAnyArray) {
      has_array = true;
      elements.push_back(arguments[index].element());
    }
  }
  const std::optional<Type> element = common_type(elements);
  return element && element->is_array && has_array ? std::nullopt : element;
}

/// Nothing unless implicit casts can take every argument to its parameter.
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
    const Type argument = arguments[index];
    Type& parameter = signature.parameters[index];
    substitute(parameter);
    if (parameter == kAnyType) {
      parameter = argument == kUnknown ? kText : argument;
    }
    if (argument != kUnknown && argument != parameter &&
        !can_cast(argument, parameter, CastContext::kImplicit)) {
      return std::nullopt;
    }
  }
  return signature;
}

template <typename Score>
void keep_best(Candidates& candidates, Score score) {
  if (candidates.size() > 1) {
    const auto best = score(*std::ranges::max_element(candidates, {}, score));
    std::erase_if(candidates, [&](const Signature& candidate) { return score(candidate) != best; });
  }
}

/// Keeps those with the most places where `matches(argument, parameter)`.
template <typename Test>
void keep_most(Candidates& candidates, std::span<const Type> arguments, Test matches) {
  keep_best(candidates, [&](const Signature& candidate) {
    size_t count = 0;
    for (size_t index = 0; index < arguments.size(); ++index) {
      count += matches(arguments[index], declared(candidate, index)) ? 1 : 0;
    }
    return count;
  });
}

/// What an unknown argument is taken for: a string if any candidate wants one there, or else the
/// kind that all want, if they agree.
std::optional<Type> guess_category(const Candidates& candidates, size_t index) {
  const auto count_of = [&](Type category) {
    return std::ranges::count_if(candidates, [&](const Signature& candidate) {
      return category_of(declared(candidate, index)) == category;
    });
  };
  if (count_of(kText) > 0) {
    return kText;
  }
  const Type first = category_of(declared(candidates.front(), index));
  return count_of(first) == std::ssize(candidates) ? std::optional(first) : std::nullopt;
}

void keep_guessed_categories(Candidates& candidates, std::span<const Type> arguments) {
  Candidates kept = candidates;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index] != kUnknown) {
      continue;
    }
    const std::optional<Type> category = guess_category(candidates, index);
    if (!category) {
      return;
    }
    const bool has_preferred = std::ranges::any_of(candidates, [&](const Signature& candidate) {
      return is_preferred(*category) && declared(candidate, index) == *category;
    });
    std::erase_if(kept, [&](const Signature& candidate) {
      const Type parameter = declared(candidate, index);
      return (has_preferred ? parameter : category_of(parameter)) != *category;
    });
  }
  if (!kept.empty()) {
    candidates = std::move(kept);
  }
}

/// If the known arguments have one type, as many of it as there are arguments.
std::optional<std::vector<Type>> assume_all_alike(std::span<const Type> arguments) {
  std::vector<Type> types(arguments.begin(), arguments.end());
  std::erase(types, kUnknown);
  if (types.empty() || std::ranges::count(types, types.front()) != std::ssize(types)) {
    return std::nullopt;
  }
  return std::vector<Type>(arguments.size(), types.front());
}

/// PostgreSQL has operators between real and double precision, which win wherever a real meets
/// another kind of number. Those on two doubles give the same answers.
std::vector<Type> widen_mixed_real(std::span<const Type> operands) {
  std::vector<Type> types(operands.begin(), operands.end());
  if (types.size() == 2 && types[0] != types[1] && std::ranges::all_of(types, &Type::is_number)) {
    std::ranges::replace(types, kReal, kDouble);
  }
  return types;
}

Candidates narrow_down(Candidates candidates, std::span<const Type> arguments, bool is_operator) {
  const auto alike = assume_all_alike(arguments);
  if (is_operator && alike) {
    keep_best(candidates,
              [&](const Signature& candidate) { return candidate.function->parameters == *alike; });
  }
  keep_most(candidates, arguments, std::equal_to());
  keep_most(candidates, arguments, [](Type argument, Type parameter) {
    return parameter == argument || (is_preferred(parameter) && parameter == category_of(argument));
  });
  if (candidates.size() > 1) {
    keep_guessed_categories(candidates, arguments);
  }
  if (alike) {
    keep_best(candidates, [&](const Signature& candidate) {
      return instantiate(*candidate.function, *alike).has_value();
    });
  }
  return candidates;
}

}  // namespace

std::vector<Signature> best_signatures(std::span<const Function> overloads,
                                       std::span<const Type> arguments, bool is_operator) {
  const std::vector<Type> types =
      is_operator ? widen_mixed_real(arguments) : std::vector(arguments.begin(), arguments.end());
  const auto alike = is_operator ? assume_all_alike(types) : std::nullopt;
  const auto exact = std::ranges::find(overloads, alike ? *alike : types, &Function::parameters);
  Candidates candidates;
  for (const Function& function : exact == overloads.end() ? overloads : std::span(exact, 1)) {
    if (std::optional<Signature> signature = instantiate(function, types)) {
      candidates.push_back(*std::move(signature));
    }
  }
  return narrow_down(std::move(candidates), types, is_operator);
}

}  // namespace winnow
