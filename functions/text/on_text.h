#pragma once

#include <vector>

#include "functions/casts.h"

namespace winnow {

/// Casts each argument to text, and then applies `TextKernel`.
template <Kernel TextKernel>
Vector on_text(const Call& call) {
  std::vector<Vector> texts;
  texts.reserve(call.arguments.size());
  for (const Vector& argument : call.arguments) {
    const Type type = argument.type();
    const Call cast{{&argument, 1}, call.rows, call.size, kText, call.context};
    texts.push_back(type == kText ? argument : cast_function(type, kText).kernel(cast));
  }
  return TextKernel({texts, call.rows, call.size, call.result_type, call.context});
}

}  // namespace winnow
