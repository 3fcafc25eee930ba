#pragma once

#include <span>
#include <string_view>

#include "functions/function.h"

namespace winnow {

/// Every signature of the function or operator with this name: none if there is no such thing.
std::span<const Function> find_functions(std::string_view name);

/// The signature that PostgreSQL would choose for arguments of these types, some of which may be
/// unknown. Throws 42883 if none fits, or 0A000 if the name is one that only PostgreSQL has.
const Function& resolve_function(std::string_view name, std::span<const Type> arguments);

/// Whether `name` is written between or before its arguments, and not with parentheses.
bool is_operator(std::string_view name);

// The parts of the table, each in the file of its name.
void add_arithmetic(FunctionList& table);
void add_comparisons(FunctionList& table);
void add_text_functions(FunctionList& table);
void add_network_functions(FunctionList& table);
void add_system_functions(FunctionList& table);
void add_basic_aggregates(FunctionList& table);

}  // namespace winnow
