#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/hash.h"
#include "core/vector/vector.h"

namespace winnow {

/// A set of integers that lie close together, and perhaps NULL: a bit for each from the least to
/// the greatest. Any thread may ask it once the keys are in.
class DenseBitmap {
 public:
  static size_t bytes_for(uint32_t size) { return (size / 32 + 2) * sizeof(uint32_t); }
  /// For `size` integers from `least` on. They must be fewer than 2^31.
  DenseBitmap(int64_t least, uint32_t size);

  void add(int64_t key) { set(static_cast<uint32_t>(key - least_)); }
  void add_null() { set(size_ + 1); }

  /// Leaves the rows whose values it has.
  void keep(const Vector& values, Selection& rows) const;

  /// Whether it can tell by their low halves the values from `least` to `spread` more.
  bool is_near(int64_t least, Uint128 spread) const;
  /// `keep` for such values. There is a half for each of `rows`, and they are overwritten.
  void keep_by_low_halves(std::span<uint32_t> halves, Selection& rows) const;

 private:
  void set(uint32_t position) { words_[position / 32] |= 1U << (position % 32); }

  int64_t least_;
  uint32_t size_;  ///< The bit at this position is clear, and the next is that of NULL.
  std::vector<uint32_t> words_;
};

}  // namespace winnow
