#include "core/sketch/distinct_sketch.h"

#include <cmath>
#include <numbers>

namespace winnow {

void DistinctSketch::merge(const DistinctSketch& other) {
  std::ranges::transform(ranks_, other.ranks_, ranks_.begin(), std::ranges::max);
}

double DistinctSketch::estimate() const {
  double inverse_sum = 0;
  for (const uint8_t rank : ranks_) {
    inverse_sum += 1 / static_cast<double>(uint64_t{1} << rank);
  }
  const auto registers = static_cast<double>(ranks_.size());
  const double harmonic = registers * registers / (2 * std::numbers::ln2 * inverse_sum);

  // While many registers are empty the harmonic mean is biased, and their number says more.
  const auto empty = static_cast<double>(std::ranges::count(ranks_, 0));
  return harmonic < 3 * registers && empty > 0 ? registers * std::log(registers / empty) : harmonic;
}

}  // namespace winnow
