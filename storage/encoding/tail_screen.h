#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace winnow {

/// A Bloom filter of identifiers that can be asked about them as they are stored. It knows each by
/// its tail: one word, of its last eight bytes or of its last sixteen hex digits, two to a byte.
/// Any thread may ask it once the keys are in.
class TailScreen {
 public:
  static constexpr size_t kTailBytes = 8;
  static constexpr size_t kTailDigits = 16;

  static size_t bytes_for(size_t key_count);
  explicit TailScreen(size_t key_count);

  void add(std::string_view key);

  /// Of the last eight bytes. A shorter value fills the word from its low end.
  static uint64_t tail_of(std::string_view value);

  /// Each asks one of a tail's two bits. The first turns away nearly all.
  bool passes_first(uint64_t tail) const { return has_bit(tail * kFirstMultiplier >> shift_); }
  bool passes_second(uint64_t tail) const { return has_bit(tail * kSecondMultiplier >> shift_); }

 private:
  static constexpr uint64_t kFirstMultiplier = 0x9e3779b97f4a7c15;
  static constexpr uint64_t kSecondMultiplier = 0xd6e8feb86659fd93;

  bool has_bit(uint64_t bit) const { return (words_[bit / 64] >> (bit % 64) & 1) != 0; }
  void add_tail(uint64_t tail);

  std::vector<uint64_t> words_;
  int shift_;
};

}  // namespace winnow
