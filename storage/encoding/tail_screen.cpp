#include "storage/encoding/tail_screen.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace winnow {

size_t TailScreen::bytes_for(size_t key_count) {
  return std::bit_ceil(key_count + 1) * sizeof(uint64_t);
}

TailScreen::TailScreen(size_t key_count)
    : words_(bytes_for(key_count) / sizeof(uint64_t)),
      shift_(64 - std::countr_zero(64 * words_.size())) {}

// Whether a block stores its ends as digits or as bytes depends on its other values.
void TailScreen::add(std::string_view key) {
  add_tail(tail_of(key));
  uint64_t digits = 0;
  if (const char* end = key.data() + key.size();
      key.size() >= kTailDigits && std::from_chars(end - kTailDigits, end, digits, 16).ptr == end) {
    add_tail(__builtin_bswap64(digits));
  }
}

uint64_t TailScreen::tail_of(std::string_view value) {
  uint64_t tail = 0;
  value.copy(reinterpret_cast<char*>(&tail), kTailBytes,
             value.size() - std::min(value.size(), kTailBytes));
  return tail;
}

void TailScreen::add_tail(uint64_t tail) {
  for (const uint64_t multiplier : {kFirstMultiplier, kSecondMultiplier}) {
    const uint64_t bit = tail * multiplier >> shift_;
    words_[bit / 64] |= uint64_t{1} << (bit % 64);
  }
}

}  // namespace winnow
