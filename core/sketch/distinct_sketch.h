#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/hash.h"

namespace winnow {

/// Estimates how many distinct hashes it was given, in 16 KiB (HyperLogLog).
class DistinctSketch {
 public:
  static constexpr int kRegisterBits = 14;
  static constexpr size_t kBytes = size_t{1} << kRegisterBits;
  /// The standard error of an estimate, as a fraction of it.
  static constexpr double kRelativeError = 0.008;

  void add(KeyHash key) {
    const auto rank = static_cast<uint8_t>(std::countr_zero(key | kRankLimit) + 1);
    uint8_t& highest = ranks_[key >> (64 - kRegisterBits)];
    highest = std::max(highest, rank);
  }

  void merge(const DistinctSketch& other);

  double estimate() const;

 private:
  static constexpr uint64_t kRankLimit = uint64_t{1} << (64 - kRegisterBits);

  std::vector<uint8_t> ranks_ = std::vector<uint8_t>(kBytes);
};

}  // namespace winnow
