#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "bench/seeded_random.h"

namespace winnow::bench {

template <typename Value>
struct Share {
  Value value;
  std::uint64_t per_thousand;
};

/// The shares must add up to a thousand.
template <typename Value, std::size_t Count>
Value draw_share(const std::array<Share<Value>, Count>& shares, SeededRandom& random) {
  std::uint64_t ticket = random.below(1'000);
  for (const auto& share : shares) {
    if (ticket < share.per_thousand) {
      return share.value;
    }
    ticket -= share.per_thousand;
  }
  return shares.back().value;
}

template <typename Values>
const auto& draw_any(const Values& values, SeededRandom& random) {
  return values[random.below(values.size())];
}

}  // namespace winnow::bench
