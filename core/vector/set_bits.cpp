#include "core/vector/set_bits.h"

#include <algorithm>
#include <bit>

#include <immintrin.h>

#include "core/cpu.h"

namespace winnow {
namespace {

constexpr size_t kStretchPositions = 64;

/// The words of two positions, by turns in the lanes. Four of these are quicker than one gather.
[[gnu::target("avx2")]] __m256i load_two(const uint32_t* words, const uint32_t* positions) {
  return _mm256_blend_epi32(_mm256_set1_epi32(static_cast<int>(words[positions[0] / 32])),
                            _mm256_set1_epi32(static_cast<int>(words[positions[1] / 32])),
                            0b1010'1010);
}

[[gnu::target("avx2")]] __m256i load_four(const uint32_t* words, const uint32_t* positions) {
  return _mm256_blend_epi32(load_two(words, positions), load_two(words, positions + 2),
                            0b1100'1100);
}

[[gnu::target("avx2")]] uint64_t test_stretch_avx2(const uint32_t* words,
                                                   const uint32_t* positions) {
  uint64_t found = 0;
  for (size_t first = 0; first < kStretchPositions; first += 8) {
    const uint32_t* eight = positions + first;
    const __m256i loaded =
        _mm256_blend_epi32(load_four(words, eight), load_four(words, eight + 4), 0b1111'0000);
    const __m256i shifts = _mm256_andnot_si256(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(eight)), _mm256_set1_epi32(31));
    const __m256i in_sign_bit = _mm256_sllv_epi32(loaded, shifts);
    found |= static_cast<uint64_t>(_mm256_movemask_ps(_mm256_castsi256_ps(in_sign_bit))) << first;
  }
  return found;
}

uint64_t test_stretch(const uint32_t* words, const uint32_t* positions, size_t count) {
  uint64_t found = 0;
  while (count-- > 0) {
    found = 2 * found + (words[positions[count] / 32] >> (positions[count] % 32) & 1);
  }
  return found;
}

}  // namespace

void keep_by_bits(const uint32_t* words, const uint32_t* positions, Selection& rows) {
  const bool has_lanes = use_avx2();
  uint32_t* next = rows.data();
  for (size_t first = 0, size = rows.size(); first < size; first += kStretchPositions) {
    const size_t count = std::min(kStretchPositions, size - first);
    uint64_t found = has_lanes && count == kStretchPositions
                         ? test_stretch_avx2(words, positions + first)
                         : test_stretch(words, positions + first, count);
    for (; found != 0; found &= found - 1) {
      *next++ = rows[first + std::countr_zero(found)];
    }
  }
  rows.resize(next - rows.data());
}

}  // namespace winnow
