#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/hash.h"

namespace winnow {

/// A Bloom filter that keeps all the bits of a key in one cache line, so that a probe costs one
/// miss. Never wrong when it says no. Any thread may probe it once the inserts are done.
///
/// The high half of a key's hash picks the block, and the low half the bits in it. The layout is
/// stored in manifests: see docs/formats/manifest.md.
class BlockedBloom {
  struct alignas(64) Block {
    std::array<uint32_t, 16> words;
  };

 public:
  static constexpr size_t kBlockBytes = sizeof(Block);
  /// More would crowd a block, whatever the size of the filter.
  static constexpr size_t kMaxHashFuncs = 16;

  /// All that a probe needs, to be kept beside those of other filters. Valid while the filter is.
  class View {
   public:
    size_t block_count() const { return block_count_; }
    bool might_hold(KeyHash key) const;
    /// Starts to fetch what a probe for the key will read.
    void prefetch(KeyHash key) const { __builtin_prefetch(&block_for(key)); }

   private:
    friend class BlockedBloom;

    const Block& block_for(KeyHash key) const {
      return blocks_[block_of(key, block_count_) * stride_];
    }

    const Block* blocks_ = nullptr;
    uint32_t block_count_ = 0;
    uint16_t hash_funcs_ = 0;
    uint16_t stride_ = 1;
  };

  /// Copies of small filters: the first block of each, then the second of each, and so on. A key
  /// picks the same block in filters of one size, so to probe them all is to stream through memory.
  class Bank {
   public:
    /// For fewer than 65,536 filters.
    Bank(size_t filter_count, size_t most_blocks)
        : blocks_(filter_count * most_blocks), filter_count_(filter_count) {}

    /// Returns the copy, which is valid while the bank is.
    View put(size_t position, View filter);

   private:
    std::vector<Block> blocks_;
    size_t filter_count_;
  };

  /// An empty filter of at least one block and one hash function.
  BlockedBloom(size_t block_count, size_t hash_funcs);
  /// From what bytes() gave.
  BlockedBloom(std::string_view bytes, size_t hash_funcs);

  void insert(std::span<const KeyHash> keys);
  /// Appends to `survivors` those of `keys` that might be present.
  void probe(std::span<const KeyHash> keys, std::vector<KeyHash>& survivors) const;
  View view() const;

  /// The two kernels behind probe. They write to `survivors`, and return how many there are.
  size_t probe_portable(std::span<const KeyHash> keys, KeyHash* survivors) const;
  size_t probe_avx2(std::span<const KeyHash> keys, KeyHash* survivors) const;

  std::string_view bytes() const;

  /// The share of absent keys that pass a filter of this shape once it holds `key_count`.
  static double false_rate(size_t key_count, size_t block_count, size_t hash_funcs);

 private:
  static size_t block_of(KeyHash key, size_t count) { return ((key >> 32) * count) >> 32; }

  std::vector<Block> blocks_;
  size_t hash_funcs_;
};

}  // namespace winnow
