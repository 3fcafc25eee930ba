#include "storage/deletes/row_mask.h"

#include <array>
#include <bit>
#include <cstring>

#include "core/widest_lanes.h"
#include "storage/deletes/row_set.h"

namespace winnow {
namespace {

constexpr size_t kByteBits = 8;

/// For each byte, the positions of its clear bits and their count.
struct ClearBits {
  alignas(64) std::array<std::array<uint32_t, kByteBits>, 256> positions{};
  std::array<uint8_t, 256> counts{};
};

constexpr auto kClearBits = [] {
  ClearBits table;
  for (uint32_t byte = 0; byte < table.counts.size(); ++byte) {
    for (uint32_t bit = 0; bit < kByteBits; ++bit) {
      if ((byte >> bit & 1) == 0) {
        table.positions[byte][table.counts[byte]++] = bit;
      }
    }
  }
  return table;
}();

/// Writes eight positions for each byte of the mask, and keeps those that count: no branch depends
/// on which rows are deleted.
size_t list_clear_bits(RowMask mask, uint32_t* out) {
  using Lanes [[gnu::vector_size(kByteBits * sizeof(uint32_t))]] = uint32_t;
  uint32_t* next = out;
  Lanes base{};
  for (const uint64_t word : mask) {
    for (size_t shift = 0; shift < kMaskWordBits; shift += kByteBits) {
      const auto byte = static_cast<uint8_t>(word >> shift);
      Lanes positions;
      std::memcpy(&positions, kClearBits.positions[byte].data(), sizeof(positions));
      positions += base;
      std::memcpy(next, &positions, sizeof(positions));
      next += kClearBits.counts[byte];
      base += uint32_t{kByteBits};
    }
  }
  return next - out;
}

}  // namespace

size_t count_live(RowMask mask) {
  return in_widest_lanes([mask] {
    size_t count = 0;
    for (const uint64_t word : mask) {
      count += std::popcount(~word);
    }
    return count;
  });
}

Selection list_live(RowMask mask) {
  // It is all overwritten, but this copy takes half as long as clearing it would.
  Selection live = select_all(mask.size() * kMaskWordBits);
  live.resize(in_widest_lanes([&] { return list_clear_bits(mask, live.data()); }));
  return live;
}

void keep_live(RowMask mask, Selection& rows) {
  keep_rows(rows, [mask](uint32_t row) {
    return (mask[row / kMaskWordBits] >> row % kMaskWordBits & 1) == 0;
  });
}

}  // namespace winnow
