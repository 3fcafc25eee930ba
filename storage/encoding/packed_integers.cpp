#include "storage/encoding/packed_integers.h"

#include <algorithm>
#include <numeric>

namespace winnow {
namespace {

/// Exact even where the difference does not fit a signed integer.
uint64_t distance(int64_t from, int64_t to) {
  return static_cast<uint64_t>(to) - static_cast<uint64_t>(from);
}

uint64_t common_step(std::span<const int64_t> values, int64_t base) {
  uint64_t step = 0;
  for (const int64_t value : values) {
    if (step == 1) {
      break;
    }
    const uint64_t offset = distance(base, value);
    if (step == 0 || offset % step != 0) {
      step = std::gcd(step, offset);
    }
  }
  return std::max<uint64_t>(step, 1);
}

}  // namespace

void put_packed(std::span<const int64_t> values, std::string& out) {
  int64_t base = values.empty() ? 0 : values.front();
  int64_t largest = base;
  for (const int64_t value : values) {
    base = std::min(base, value);
    largest = std::max(largest, value);
  }
  const uint64_t step = common_step(values, base);
  const auto needed = static_cast<int>(std::bit_width(distance(base, largest) / step));
  const int width = needed > kMaxBitsAtOnce ? 64 : needed;

  put_signed_varint(base, out);
  put_varint(step, out);
  put_varint(width, out);
  BitWriter bits(out);
  for (const int64_t value : values) {
    const uint64_t offset = distance(base, value);
    bits.put(step == 1 ? offset : offset / step, width);
  }
  bits.finish();
}

PackedIntegers::PackedIntegers(ByteReader& reader, size_t count)
    : count_(count),
      base_(reader.signed_varint()),
      step_(reader.varint()),
      width_(reader.varint(64)),
      mask_(low_bits(~uint64_t{0}, static_cast<int>(width_))),
      bits_(reader.bytes((count * width_ + 7) / 8)) {}

std::vector<int64_t> PackedIntegers::unpack() const {
  std::vector<int64_t> values(count_);
  for (size_t index = 0; index < count_; ++index) {
    values[index] = (*this)[index];
  }
  return values;
}

}  // namespace winnow
