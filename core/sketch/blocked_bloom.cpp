#include "core/sketch/blocked_bloom.h"

#include <cmath>
#include <cstring>

#include <immintrin.h>

#include "core/cpu.h"
#include "core/error.h"

namespace winnow {
namespace {

/// One odd multiplier for each hash function: the first 32 bits of the fraction of the square root
/// of each of the first 16 primes, with the lowest bit set.
alignas(32) constexpr std::array<uint32_t, BlockedBloom::kMaxHashFuncs> kMultipliers = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef373, 0xa54ff53b, 0x510e527f, 0x9b05688d, 0x1f83d9ab, 0x5be0cd19,
    0xcbbb9d5d, 0x629a292b, 0x9159015b, 0x152fecd9, 0x67332667, 0x8eb44a87, 0xdb0c2e0d, 0x47b5481d};

/// Leaves the nine bits that number a block's 512.
constexpr int kBitShift = 23;

uint32_t bit_of(KeyHash key, size_t hash_func) {
  return (static_cast<uint32_t>(key) * kMultipliers[hash_func]) >> kBitShift;
}

}  // namespace

BlockedBloom::BlockedBloom(size_t block_count, size_t hash_funcs)
    : blocks_(block_count), hash_funcs_(hash_funcs) {
  WINNOW_CHECK(block_count > 0 && hash_funcs > 0 && hash_funcs <= kMaxHashFuncs);
}

BlockedBloom::BlockedBloom(std::string_view bytes, size_t hash_funcs)
    : BlockedBloom(bytes.size() / kBlockBytes, hash_funcs) {
  WINNOW_CHECK(bytes.size() % kBlockBytes == 0);
  std::memcpy(blocks_.data(), bytes.data(), bytes.size());
}

void BlockedBloom::insert(std::span<const KeyHash> keys) {
  for (const KeyHash key : keys) {
    Block& block = blocks_[block_of(key, blocks_.size())];
    for (size_t hash_func = 0; hash_func < hash_funcs_; ++hash_func) {
      const uint32_t bit = bit_of(key, hash_func);
      block.words[bit / 32] |= 1U << (bit % 32);
    }
  }
}

void BlockedBloom::probe(std::span<const KeyHash> keys, std::vector<KeyHash>& survivors) const {
  const size_t earlier = survivors.size();
  survivors.resize(earlier + keys.size());
  KeyHash* next = survivors.data() + earlier;
  survivors.resize(earlier + (use_avx2() ? probe_avx2(keys, next) : probe_portable(keys, next)));
}

BlockedBloom::View BlockedBloom::view() const {
  View view;
  view.blocks_ = blocks_.data();
  view.block_count_ = static_cast<uint32_t>(blocks_.size());
  view.hash_funcs_ = static_cast<uint16_t>(hash_funcs_);
  return view;
}

BlockedBloom::View BlockedBloom::Bank::put(size_t position, View filter) {
  WINNOW_CHECK(filter_count_ <= UINT16_MAX && position < filter_count_ &&
               filter.block_count_ * filter_count_ <= blocks_.size());
  for (size_t block = 0; block < filter.block_count_; ++block) {
    blocks_[block * filter_count_ + position] = filter.blocks_[block * filter.stride_];
  }
  filter.blocks_ = &blocks_[position];
  filter.stride_ = static_cast<uint16_t>(filter_count_);
  return filter;
}

bool BlockedBloom::View::might_hold(KeyHash key) const {
  const Block& block = block_for(key);
  uint32_t all_set = 1;
  for (size_t hash_func = 0; hash_func < hash_funcs_; ++hash_func) {
    const uint32_t bit = bit_of(key, hash_func);
    all_set &= block.words[bit / 32] >> (bit % 32);
  }
  return all_set != 0;
}

size_t BlockedBloom::probe_portable(std::span<const KeyHash> keys, KeyHash* survivors) const {
  const View filter = view();
  size_t count = 0;
  for (const KeyHash key : keys) {
    survivors[count] = key;
    count += filter.might_hold(key) ? 1 : 0;
  }
  return count;
}

// Each lane serves one hash function, and fetches its word from the block by a permutation.
__attribute__((target("avx2"))) size_t BlockedBloom::probe_avx2(std::span<const KeyHash> keys,
                                                                KeyHash* survivors) const {
  const uint32_t needed = (1U << hash_funcs_) - 1;
  size_t count = 0;
  for (const KeyHash key : keys) {
    const auto* halves = reinterpret_cast<const __m256*>(&blocks_[block_of(key, blocks_.size())]);
    const __m256i low_hash = _mm256_set1_epi32(static_cast<int>(key));
    uint32_t found = 0;
    for (size_t first = 0; first < hash_funcs_; first += 8) {
      const __m256i products =
          _mm256_mullo_epi32(low_hash, *reinterpret_cast<const __m256i*>(&kMultipliers[first]));
      // A product's top bit picks the half, its next three the word, and its next five the bit.
      const __m256i word_numbers = _mm256_srli_epi32(products, kBitShift + 5);
      const __m256 words = _mm256_blendv_ps(_mm256_permutevar8x32_ps(halves[0], word_numbers),
                                            _mm256_permutevar8x32_ps(halves[1], word_numbers),
                                            _mm256_castsi256_ps(products));
      const __m256i to_sign_bit =
          _mm256_andnot_si256(_mm256_srli_epi32(products, kBitShift), _mm256_set1_epi32(31));
      const __m256i signs = _mm256_sllv_epi32(_mm256_castps_si256(words), to_sign_bit);
      found |= static_cast<uint32_t>(_mm256_movemask_ps(_mm256_castsi256_ps(signs))) << first;
    }
    survivors[count] = key;
    count += static_cast<size_t>((found & needed) == needed);
  }
  return count;
}

std::string_view BlockedBloom::bytes() const {
  return {reinterpret_cast<const char*>(blocks_.data()), blocks_.size() * kBlockBytes};
}

// The keys in a block follow Poisson's distribution, and the fuller blocks pass more than their
// share. The weights are scaled to 1 at the first load considered, and normalised at the end.
double BlockedBloom::false_rate(size_t key_count, size_t block_count, size_t hash_funcs) {
  const double mean_load = static_cast<double>(key_count) / static_cast<double>(block_count);
  const double spread = 7 * std::sqrt(mean_load) + 7;
  const auto probes = static_cast<double>(hash_funcs);
  const double clear_after_one_key = std::pow(1 - 1.0 / (kBlockBytes * 8), probes);

  auto load = static_cast<size_t>(std::max(0.0, mean_load - spread));
  double clear = std::pow(clear_after_one_key, static_cast<double>(load));
  double weight = 1;
  double total_weight = 0;
  double passing = 0;
  while (static_cast<double>(load) <= mean_load + spread) {
    total_weight += weight;
    passing += weight * std::pow(1 - clear, probes);
    weight *= mean_load / static_cast<double>(++load);
    clear *= clear_after_one_key;
  }
  return passing / total_weight;
}

}  // namespace winnow
