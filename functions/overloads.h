#pragma once

#include <span>
#include <vector>

#include "functions/function_table.h"

namespace winnow {

/// Those of `overloads` that suit the arguments best, by the rules of PostgreSQL's manual under
/// "Type Conversion". None if none fits, and several if the call is ambiguous.
std::vector<Signature> best_signatures(std::span<const Function> overloads,
                                       std::span<const Type> arguments, bool is_operator);

}  // namespace winnow
