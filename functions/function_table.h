#pragma once

#include <span>
#include <string_view>

#include "functions/function.h"

namespace winnow {

/// Every signature, in the order of the reference page.
std::vector<Function> list_functions();

/// Every signature of the function or operator with this name: none if there is no such thing.
std::span<const Function> find_functions(std::string_view name);

/// A function as one call uses it: with a parameter for each argument, and none polymorphic.
struct Signature {
  const Function* function = nullptr;
  std::vector<Type> parameters;
  Type result;
};

/// The signature that PostgreSQL would choose for arguments of these types, some of which may be
/// unknown. Throws 42883 if none fits, or 0A000 if the name is one that only PostgreSQL has.
Signature resolve_function(std::string_view name, std::span<const Type> arguments);

/// Whether `name` is written between or before its arguments, and not with parentheses.
bool is_operator(std::string_view name);

}  // namespace winnow
