#pragma once

#include <cmath>
#include <cstdint>

namespace winnow::bench {

/// SplitMix64 and the few distributions that the data needs. The standard library's distributions
/// differ between implementations, so with them a seed would not name one data set.
class SeededRandom {
 public:
  explicit SeededRandom(std::uint64_t seed) : state_(seed) {}

  /// 64 uniform bits. No value repeats within 2^64 draws.
  std::uint64_t bits() {
    state_ += 0x9e3779b97f4a7c15U;
    std::uint64_t mixed = state_;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31U);
  }

  /// Uniform in [0, bound), for a positive `bound` far below 2^64.
  std::uint64_t below(std::uint64_t bound) { return bits() % bound; }

  /// Uniform in [lowest, highest].
  std::uint64_t between(std::uint64_t lowest, std::uint64_t highest) {
    return lowest + below(highest - lowest + 1);
  }

  /// In [0, bound), as a uniform fraction raised to `power`: a higher power favours small values.
  std::uint64_t skewed_below(std::uint64_t bound, int power) {
    const double base = fraction();
    auto value = static_cast<double>(bound);
    for (int step = 0; step < power; ++step) {
      value *= base;
    }
    return static_cast<std::uint64_t>(value);
  }

  /// In [0, bound), by Zipf's law: the chance of a value is about inverse to its rank.
  std::uint64_t zipf_below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(std::pow(static_cast<double>(bound + 1), fraction())) - 1;
  }

  bool percent_chance(std::uint64_t percent) { return below(100) < percent; }

  double exponential(double mean) { return -mean * std::log(1.0 - fraction()); }

 private:
  /// Uniform in [0, 1).
  double fraction() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  std::uint64_t state_;
};

}  // namespace winnow::bench
