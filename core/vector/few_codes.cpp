#include "core/vector/few_codes.h"

#include <algorithm>
#include <array>
#include <bit>

#include <immintrin.h>

#include "core/widest_lanes.h"

namespace winnow {
namespace {

constexpr size_t kStretchRows = 64;
constexpr size_t kRowsBetweenLooks = 128;

template <typename Code>
using FewCodes = std::array<Code, kFewCodes>;

/// A bit for each of a stretch's codes, set if it is one of the few.
[[gnu::target("avx2")]] uint64_t match_stretch(const uint32_t* codes,
                                               const FewCodes<uint32_t>& few) {
  uint64_t found = 0;
  for (size_t first = 0; first < kStretchRows; first += 8) {
    const __m256i eight = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(codes + first));
    __m256i any = _mm256_setzero_si256();
    for (const uint32_t code : few) {
      any = _mm256_or_si256(any,
                            _mm256_cmpeq_epi32(eight, _mm256_set1_epi32(static_cast<int>(code))));
    }
    found |= static_cast<uint64_t>(_mm256_movemask_ps(_mm256_castsi256_ps(any))) << first;
  }
  return found;
}

[[gnu::target("avx2")]] uint64_t match_stretch(const uint8_t* codes, const FewCodes<uint8_t>& few) {
  uint64_t found = 0;
  for (size_t first = 0; first < kStretchRows; first += sizeof(__m256i)) {
    const __m256i lanes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(codes + first));
    __m256i any = _mm256_setzero_si256();
    for (const uint8_t code : few) {
      any =
          _mm256_or_si256(any, _mm256_cmpeq_epi8(lanes, _mm256_set1_epi8(static_cast<char>(code))));
    }
    found |= uint64_t{static_cast<uint32_t>(_mm256_movemask_epi8(any))} << first;
  }
  return found;
}

template <typename Code>
void keep_few_of(const Code* codes, Rows wanted, Selection& rows) {
  if (wanted.empty()) {
    return rows.clear();
  }
  FewCodes<Code> few;
  for (size_t index = 0; index < few.size(); ++index) {
    few[index] = static_cast<Code>(wanted[std::min(index, wanted.size() - 1)]);
  }

  uint32_t* next = rows.data();
  const size_t in_lanes = use_avx2() ? rows.size() / kStretchRows * kStretchRows : 0;
  for (size_t first = 0; first < in_lanes; first += kStretchRows) {
    for (uint64_t found = match_stretch(codes + first, few); found != 0; found &= found - 1) {
      *next++ = static_cast<uint32_t>(first + std::countr_zero(found));
    }
  }
  for (size_t row = in_lanes; row < rows.size(); ++row) {
    *next = static_cast<uint32_t>(row);
    next += std::ranges::count(few, codes[row]) > 0 ? 1 : 0;
  }
  rows.resize(next - rows.data());
}

uint32_t used_bits(const uint32_t* codes, Rows rows) {
  return in_widest_lanes([=] {
    uint32_t bits = 0;
    for_each_row(rows, [&](size_t row) { bits |= 1U << codes[row]; });
    return bits;
  });
}

std::vector<uint8_t> used_flags(const uint32_t* codes, size_t entry_count, Rows rows) {
  std::vector<uint8_t> used(entry_count);
  // The last entry tends to turn up long before the last row.
  const size_t step = std::max(kRowsBetweenLooks, 4 * entry_count);
  for (size_t first = 0; first < rows.size() && std::ranges::count(used, 0) > 0; first += step) {
    for (uint8_t* flags = used.data();
         const uint32_t row : rows.subspan(first, std::min(step, rows.size() - first))) {
      flags[codes[row]] = 1;
    }
  }
  return used;
}

}  // namespace

Selection used_codes(const uint32_t* codes, size_t entry_count, Rows rows) {
  Selection used = select_all(entry_count);
  if (entry_count <= kSmallDictionaryEntries) {
    keep_rows(used, [bits = used_bits(codes, rows)](uint32_t code) { return bits >> code & 1; });
  } else {
    const std::vector<uint8_t> flags = used_flags(codes, entry_count, rows);
    keep_rows(used, [&](uint32_t code) { return flags[code] != 0; });
  }
  return used;
}

void keep_few_codes(const uint32_t* codes, Rows wanted, Selection& rows) {
  keep_few_of(codes, wanted, rows);
}

void keep_few_codes(const uint8_t* codes, Rows wanted, Selection& rows) {
  keep_few_of(codes, wanted, rows);
}

}  // namespace winnow
