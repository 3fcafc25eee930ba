#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/hash.h"
#include "core/vector/selection.h"
#include "storage/encoding/bits.h"
#include "storage/encoding/bytes.h"

namespace winnow {

/// Writes each value as base + step * n, with n in as few bits as the largest needs. The step
/// takes the zeros off times that are whole milliseconds. The count is not written.
void put_packed(std::span<const int64_t> values, std::string& out);

/// Reads any one of those values without decoding the rest. It points into the reader's bytes.
class PackedIntegers {
 public:
  PackedIntegers(ByteReader& reader, size_t count);

  int64_t operator[](size_t index) const {
    return static_cast<int64_t>(base_ + step_ * (load_bits(bits_, index * width_) & mask_));
  }

  /// No value is below the first, or above it by more than the second.
  int64_t least() const { return static_cast<int64_t>(base_); }
  Uint128 spread() const { return Uint128{step_} * mask_; }
  /// Null unless each value is stored as itself, in one byte.
  const uint8_t* as_bytes() const {
    return base_ == 0 && step_ == 1 && width_ == 8 ? reinterpret_cast<const uint8_t*>(bits_.data())
                                                   : nullptr;
  }

  std::vector<int64_t> unpack() const;
  /// The given ones, into `out`. Rows close together come several times as fast as one by one.
  void read(Rows rows, int64_t* out) const;
  /// Their low halves.
  void read(Rows rows, uint32_t* out) const;

 private:
  template <typename T>
  void read_rows(Rows rows, T* out) const;
  template <typename T>
  void read_each(Rows rows, T* out) const;
  /// Writes the first values, eight at a time, and returns how many.
  template <typename T>
  [[gnu::target("avx2")]] size_t read_avx2(Rows rows, T* out) const;

  size_t count_;
  uint64_t base_;
  uint64_t step_;
  size_t width_;
  uint64_t mask_;
  std::string_view bits_;
};

/// Throws XX001 otherwise.
void require_codes_below(std::span<const uint32_t> codes, size_t entry_count);

}  // namespace winnow
