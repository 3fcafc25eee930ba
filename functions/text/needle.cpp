#include "functions/text/needle.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <emmintrin.h>

#include "core/text.h"

namespace winnow {
namespace {

/// Every place that passes the test of a needle's ends may cost a comparison of its whole length.
constexpr size_t kMaxShortBytes = 64;
constexpr size_t kBlockBytes = sizeof(__m128i);
/// The bit in which the cases of a letter differ.
constexpr char kCaseBit = 0x20;

/// Finds one byte among sixteen. With case ignored it also finds a few that are not that byte.
class ByteTest {
 public:
  ByteTest(char wanted, bool ignore_case)
      : ignored_(_mm_set1_epi8(ignore_case ? kCaseBit : '\0')),
        wanted_(_mm_or_si128(_mm_set1_epi8(wanted), ignored_)) {}

  __m128i operator()(const char* bytes) const {
    const __m128i block = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
    return _mm_cmpeq_epi8(_mm_or_si128(block, ignored_), wanted_);
  }

 private:
  __m128i ignored_;
  __m128i wanted_;
};

}  // namespace

Needle::Needle(std::string_view bytes, bool ignore_case)
    : bytes_(ignore_case ? to_lower(bytes) : std::string(bytes)), ignore_case_(ignore_case) {}

bool Needle::is_at(std::string_view text, size_t offset) const {
  const std::string_view there(text.data() + offset, size());
  return ignore_case_ ? std::ranges::equal(there, bytes_, {}, [](char c) { return to_lower(c); })
                      : there == bytes_;
}

size_t Needle::find_in(std::string_view text, size_t from) const {
  if (from + size() > text.size()) {
    return std::string_view::npos;
  }
  if (bytes_.empty()) {
    return from;
  }
  if (size() > kMaxShortBytes) {
    return find_long(text, from);
  }

  const size_t end = text.size() - size() + 1;
  if (end - from < kBlockBytes) {
    for (; from < end; ++from) {
      if ((text[from] | kCaseBit) == (bytes_.front() | kCaseBit) && is_at(text, from)) {
        return from;
      }
    }
    return std::string_view::npos;
  }

  // Sixteen places at a time are tested for the first and last bytes. The last block overlaps the
  // one before it, so nothing is read past the text.
  const ByteTest first(bytes_.front(), ignore_case_);
  const ByteTest last(bytes_.back(), ignore_case_);
  for (; from < end; from += kBlockBytes) {
    const size_t block = std::min(from, end - kBlockBytes);
    const char* bytes = text.data() + block;
    unsigned places = _mm_movemask_epi8(_mm_and_si128(first(bytes), last(bytes + size() - 1)));
    for (; places != 0; places &= places - 1) {
      if (const size_t place = block + std::countr_zero(places); is_at(text, place)) {
        return place;
      }
    }
  }
  return std::string_view::npos;
}

size_t Needle::find_long(std::string_view text, size_t from) const {
  const std::string lowered = ignore_case_ ? to_lower(text.substr(from)) : "";
  const std::string_view rest = ignore_case_ ? lowered : text.substr(from);
  const void* found = memmem(rest.data(), rest.size(), bytes_.data(), size());
  return found ? from + (static_cast<const char*>(found) - rest.data()) : std::string_view::npos;
}

}  // namespace winnow
