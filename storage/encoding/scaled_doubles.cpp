#include "storage/encoding/scaled_doubles.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "storage/encoding/packed_integers.h"

namespace winnow {
namespace {

constexpr auto kPowersOfTen =
    std::to_array({1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12});

/// A division, because 1752 * 0.01 is not the double nearest to 17.52.
double unscale(int64_t scaled, double power) {
  return static_cast<double>(scaled) / power;
}

bool scale_exactly(double value, double power, int64_t& scaled) {
  constexpr double kLargestExactInteger = 0x1p53;
  if (!(std::abs(value * power) < kLargestExactInteger)) {
    return false;
  }
  scaled = static_cast<int64_t>(value * power + std::copysign(0.5, value));
  return std::bit_cast<uint64_t>(unscale(scaled, power)) == std::bit_cast<uint64_t>(value);
}

}  // namespace

bool try_put_scaled(std::span<const double> values, std::string& out) {
  std::vector<int64_t> scaled(values.size());
  for (size_t exponent = 0; exponent < kPowersOfTen.size(); ++exponent) {
    size_t done = 0;
    while (done < values.size() &&
           scale_exactly(values[done], kPowersOfTen[exponent], scaled[done])) {
      ++done;
    }
    if (done == values.size()) {
      put_varint(exponent, out);
      put_packed(scaled, out);
      return true;
    }
  }
  return false;
}

void read_scaled(ByteReader& reader, size_t count, Rows rows, Vector& into) {
  const double power = kPowersOfTen[reader.varint(kPowersOfTen.size() - 1)];
  std::vector<int64_t> scaled(rows.size());
  PackedIntegers(reader, count).read(rows, scaled.data());
  std::ranges::transform(scaled, into.mutable_values<double>(),
                         [power](int64_t value) { return unscale(value, power); });
}

}  // namespace winnow
