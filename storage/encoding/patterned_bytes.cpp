#include "storage/encoding/patterned_bytes.h"

#include <algorithm>
#include <array>

#include <absl/container/inlined_vector.h>

#include "core/vector/keep_few.h"
#include "core/widest_lanes.h"
#include "storage/encoding/packed_integers.h"

namespace winnow {
namespace {

constexpr size_t kMaxLength = 128;
constexpr size_t kShortLength = 8;

// What a position holds. The numbers are stored.
constexpr int64_t kShared = 0;
constexpr int64_t kHexDigit = 1;
constexpr int64_t kAnyByte = 2;

/// Neighbouring positions of one kind.
struct Run {
  size_t start;
  size_t length;
};

/// The positions that differ between values. A value's record is its bytes and then its digits.
struct Pattern {
  using Runs = absl::InlinedVector<Run, 6>;

  Runs byte_runs;
  Runs digit_runs;
  size_t bytes = 0;
  size_t digits = 0;

  template <typename Kinds>
  Pattern(const Kinds& kinds, size_t length) {
    for (size_t start = 0, end = 0; start < length; start = end) {
      const int64_t kind = kinds[start];
      while (end < length && kinds[end] == kind) {
        ++end;
      }
      if (kind != kShared) {
        (kind == kHexDigit ? digit_runs : byte_runs).push_back({start, end - start});
        (kind == kHexDigit ? digits : bytes) += end - start;
      }
    }
  }

  size_t digit_pairs() const { return (digits + 1) / 2; }
  size_t record_bytes() const { return bytes + digit_pairs(); }
};

// These three have no branches and no tables, so that the loops over them vectorise.

uint8_t is_not_hex(char c) {
  return static_cast<uint8_t>(static_cast<uint8_t>(c - '0') > 9) &
         static_cast<uint8_t>(static_cast<uint8_t>(c - 'a') > 5);
}

uint8_t value_of_digit(char c) {
  return static_cast<uint8_t>((c & 0xF) + 9 * (c >> 6));
}

char digit_of(uint8_t value) {
  return static_cast<char>(value + (value > 9 ? 'a' - 10 : '0'));
}

std::vector<int64_t> classify(std::span<const std::string_view> values) {
  const std::string_view first = values.front();
  std::array<uint8_t, kMaxLength> differs{};
  std::array<uint8_t, kMaxLength> not_hex{};
  for (const std::string_view value : values) {
    for (size_t position = 0; position < first.size(); ++position) {
      differs[position] |= static_cast<uint8_t>(value[position] ^ first[position]);
      not_hex[position] |= is_not_hex(value[position]);
    }
  }

  std::vector<int64_t> kinds(first.size(), kShared);
  for (size_t position = 0; position < first.size(); ++position) {
    if (differs[position] != 0) {
      kinds[position] = not_hex[position] == 0 ? kHexDigit : kAnyByte;
    }
  }
  return kinds;
}

void gather(std::string_view value, std::span<const Run> runs, char* out) {
  for (const Run& run : runs) {
    out += value.copy(out, run.length, run.start);
  }
}

void scatter(const char* next, std::span<const Run> runs, char* value) {
  for (const Run& run : runs) {
    std::copy_n(next, run.length, value + run.start);
    next += run.length;
  }
}

/// Room for the digits of one value, and for a zero after an odd number of them.
using Digits = std::array<char, kMaxLength>;

void pack(std::string_view value, const Pattern& pattern, Digits& digits, char* record) {
  gather(value, pattern.byte_runs, record);
  gather(value, pattern.digit_runs, digits.data());
  char* pairs = record + pattern.bytes;
  for (size_t pair = 0, count = pattern.digit_pairs(); pair < count; ++pair) {
    pairs[pair] = static_cast<char>(value_of_digit(digits[2 * pair]) << 4 |
                                    value_of_digit(digits[2 * pair + 1]));
  }
}

void spell_pairs(const char* pairs, size_t count, char* digits) {
  for (size_t pair = 0; pair < count; ++pair) {
    const auto both = static_cast<uint8_t>(pairs[pair]);
    digits[2 * pair] = digit_of(both >> 4);
    digits[2 * pair + 1] = digit_of(both & 0xF);
  }
}

/// For values with no digits, such as addresses. It goes a position at a time, since a call to copy
/// so few bytes costs more than the copy.
void unpack_short(std::string_view first, const char* records, const Pattern& pattern, Rows rows,
                  char* values) {
  const size_t length = first.size();
  const size_t record_bytes = pattern.record_bytes();
  const Run* run = pattern.byte_runs.begin();
  for (size_t position = 0; position < length; ++position) {
    const bool varies = run != pattern.byte_runs.end() && position >= run->start;
    const char* const from = varies ? records++ : &first[position];
    const size_t stride = varies ? record_bytes : 0;
    for (size_t index = 0; index < rows.size(); ++index) {
      values[index * length + position] = from[rows[index] * stride];
    }
    run += varies && position + 1 == run->start + run->length ? 1 : 0;
  }
}

void unpack(const char* record, const Pattern& pattern, Digits& digits, char* value) {
  spell_pairs(record + pattern.bytes, pattern.digit_pairs(), digits.data());
  scatter(record, pattern.byte_runs, value);
  scatter(digits.data(), pattern.digit_runs, value);
}

uint64_t word_before(const char* end) {
  uint64_t word = 0;
  std::memcpy(&word, end - sizeof(word), sizeof(word));
  return word;
}

/// The next block tends to lie just after this one. What is asked for a line at a time, among other
/// work, is not dropped as the requests of a burst are.
void prefetch_after(const char* place) {
  constexpr uintptr_t kDistanceBytes = 4096;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the buffer, where no pointer may.
  __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(place) + kDistanceBytes));
}

/// How a value's tail is made from the word that ends where its record does.
struct TailLayout {
  int unused_bits = 0;  ///< At the low end of that word.
  int shift = 0;        ///< Of the rest, to their place in the tail.
  uint64_t shared = 0;

  bool is_whole_word() const { return unused_bits == 0; }
  uint64_t tail_of(const char* record_end) const {
    return word_before(record_end) >> unused_bits << shift | shared;
  }
};

std::optional<TailLayout> lay_out_tail(std::string_view first, const Pattern& pattern) {
  if (pattern.digits > 0) {
    const Run& last = pattern.digit_runs.back();
    const bool ends_in_pairs = last.start + last.length == first.size() &&
                               last.length >= TailScreen::kTailDigits && pattern.digits % 2 == 0;
    return ends_in_pairs ? std::optional(TailLayout()) : std::nullopt;
  }

  const size_t tail_start = first.size() - std::min(first.size(), TailScreen::kTailBytes);
  const Run* const in_tail = std::ranges::find_if(
      pattern.byte_runs, [&](const Run& run) { return run.start + run.length > tail_start; });
  if (pattern.byte_runs.end() - in_tail != 1) {
    return std::nullopt;
  }
  const size_t start = std::max(in_tail->start, tail_start);
  const size_t length = in_tail->start + in_tail->length - start;
  TailLayout layout{64 - 8 * static_cast<int>(length), 8 * static_cast<int>(start - tail_start)};
  layout.shared = TailScreen::tail_of(first) & ~(UINT64_MAX >> layout.unused_bits << layout.shift);
  return layout;
}

}  // namespace

bool try_put_patterned(std::span<const std::string_view> values, bool is_text, std::string& out) {
  if (values.empty() || values.front().size() > kMaxLength ||
      std::ranges::any_of(values,
                          [&](auto value) { return value.size() != values.front().size(); })) {
    return false;
  }
  const std::vector<int64_t> kinds = classify(values);
  const Pattern pattern(kinds, kinds.size());
  if (is_text && pattern.bytes * 4 > pattern.digits) {
    return false;
  }

  put_string(values.front(), out);
  put_packed(kinds, out);
  size_t next = out.size();
  out.resize(next + values.size() * pattern.record_bytes());
  Digits digits{};
  for (const std::string_view value : values) {
    pack(value, pattern, digits, &out[next]);
    next += pattern.record_bytes();
  }
  return true;
}

void read_patterned(ByteReader& reader, size_t count, Rows rows, Vector& into) {
  const std::string_view first = reader.bytes(reader.varint(kMaxLength));
  const size_t length = first.size();
  const Pattern pattern(PackedIntegers(reader, length), length);
  const size_t record_bytes = pattern.record_bytes();
  const char* records = reader.bytes(count * record_bytes).data();
  auto* values = into.mutable_values<std::string_view>();
  const auto point_into = [&](const char* all) {
    std::ranges::transform(
        rows, values, [&](uint32_t row) { return std::string_view(all + row * length, length); });
  };

  if (pattern.bytes == length) {
    point_into(records);
    return;
  }
  // Spelling the whole block in one loop is quicker than spelling most of it a row at a time.
  if (2 * rows.size() >= count && pattern.digits == length && length % 2 == 0) {
    char* const text = into.heap().allocate(count * length);
    in_widest_lanes([=] { spell_pairs(records, count * record_bytes, text); });
    point_into(text);
    return;
  }
  char* const text = into.heap().allocate(rows.size() * length);
  for (size_t index = 0; index < rows.size(); ++index) {
    values[index] = {text + index * length, length};
  }

  if (pattern.digits == 0 && length <= kShortLength) {
    unpack_short(first, records, pattern, rows, text);
  } else {
    Digits digits{};
    for (size_t index = 0; index < rows.size(); ++index) {
      std::memcpy(text + index * length, first.data(), length);
      unpack(records + rows[index] * record_bytes, pattern, digits, text + index * length);
    }
  }
}

std::optional<Selection> screen_patterned(ByteReader reader, size_t count,
                                          const TailScreen& screen) {
  const std::string_view first = reader.bytes(reader.varint(kMaxLength));
  const Pattern pattern(PackedIntegers(reader, first.size()), first.size());
  const size_t record_bytes = pattern.record_bytes();
  const char* records = reader.bytes(count * record_bytes).data();
  const std::optional<TailLayout> layout = lay_out_tail(first, pattern);
  // The word of a short record starts in what comes before it.
  if (!layout || static_cast<size_t>(records - first.data()) + record_bytes < sizeof(uint64_t)) {
    return std::nullopt;
  }
  Selection passed = select_all(count);
  const auto tail_of = [=, tails = *layout](size_t row) {
    return tails.tail_of(records + (row + 1) * record_bytes);
  };
  if (layout->is_whole_word()) {
    keep_few(passed, [&](size_t row) {
      const char* const end = records + (row + 1) * record_bytes;
      prefetch_after(end);
      return screen.passes_first(word_before(end));
    });
  } else {
    keep_few(passed, [&](size_t row) { return screen.passes_first(tail_of(row)); });
  }
  keep_rows(passed, [&](size_t row) { return screen.passes_second(tail_of(row)); });
  return passed;
}

}  // namespace winnow
