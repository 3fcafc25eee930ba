#pragma once

#include <utility>

#include "functions/scalar/vectorize.h"

namespace winnow {

/// Like vectorize, for a lambda that keeps something from one row to the next.
template <typename... Parameters, typename RowFunction>
Vector map_rows(const Call& call, RowFunction function) {
  return vectorize_detail::apply<Parameters...>(call, std::move(function),
                                                std::index_sequence_for<Parameters...>());
}

}  // namespace winnow
