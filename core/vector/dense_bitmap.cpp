#include "core/vector/dense_bitmap.h"

#include <algorithm>

#include "core/vector/set_bits.h"
#include "core/widest_lanes.h"

namespace winnow {
namespace {

/// `size` for a value that lies outside.
uint32_t position_among(int64_t least, uint32_t size, int64_t value) {
  const uint64_t distance = static_cast<uint64_t>(value) - static_cast<uint64_t>(least);
  return std::min(
      static_cast<uint32_t>(distance >> 32) == 0 ? static_cast<uint32_t>(distance) : size, size);
}

}  // namespace

DenseBitmap::DenseBitmap(int64_t least, uint32_t size)
    : least_(least), size_(size), words_(bytes_for(size) / sizeof(uint32_t)) {}

void DenseBitmap::keep(const Vector& values, Selection& rows) const {
  const VectorReader<int64_t> reader = values.reader<int64_t>();
  const auto positions = std::make_unique_for_overwrite<uint32_t[]>(rows.size());
  uint32_t* const out = positions.get();
  if (values.form() == Vector::Form::kFlat && !values.may_have_nulls() && has_no_gaps(rows)) {
    in_widest_lanes([=, least = least_, size = size_, count = rows.size()] {
      std::transform(reader.entries, reader.entries + count, out,
                     [=](int64_t value) { return position_among(least, size, value); });
    });
  } else {
    std::ranges::transform(rows, out, [&](uint32_t row) {
      return reader.is_null(row) ? size_ + 1 : position_among(least_, size_, reader[row]);
    });
  }
  keep_by_bits(words_.data(), out, rows);
}

bool DenseBitmap::is_near(int64_t least, Uint128 spread) const {
  const Int128 distance = Int128{least} - least_;
  return spread <= INT32_MAX && distance >= INT32_MIN &&
         distance + static_cast<Int128>(spread) <= INT32_MAX;
}

void DenseBitmap::keep_by_low_halves(std::span<uint32_t> halves, Selection& rows) const {
  in_widest_lanes([halves, least = static_cast<uint32_t>(least_), size = size_] {
    for (uint32_t& half : halves) {
      half = std::min(half - least, size);
    }
  });
  keep_by_bits(words_.data(), halves.data(), rows);
}

}  // namespace winnow
