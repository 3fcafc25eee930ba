#include "executor/filters/key_summaries.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include <immintrin.h>

#include "core/error.h"
#include "core/spark/xxhash64.h"
#include "core/widest_lanes.h"
#include "executor/rows/row_store.h"

namespace winnow {
namespace {

/// A bitmap may take this many bits, and this many more for each key.
constexpr uint64_t kBitmapBits = uint64_t{1} << 21;
constexpr uint64_t kBitmapBitsPerKey = 32;

/// Spark would use up to 30 for a small filter. The join tests each row again, so more would only
/// slow the rows that match.
constexpr int64_t kMostHashFuncs = 4;

constexpr uint64_t kScreenBitsPerKey = 48;

bool try_to_grow(MemoryReservation& memory, size_t bytes) {
  try {
    memory.grow(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Its high bits are the good ones. Of a string it reads only the ends, which is where IDs differ.
template <typename T>
[[gnu::always_inline]] inline uint64_t quick_hash(const T& value) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    const auto hash_ends = [&]<typename Word>(Word front, Word back) {
      std::memcpy(&front, &value.front(), sizeof(Word));
      std::memcpy(&back, &value[value.size() - sizeof(Word)], sizeof(Word));
      return front * 0x9e3779b97f4a7c15 + std::rotl(uint64_t{back}, 29) * 0xd6e8feb86659fd93;
    };
    if (value.size() >= sizeof(uint32_t)) {
      return value.size() >= sizeof(uint64_t) ? hash_ends(uint64_t{}, uint64_t{})
                                              : hash_ends(uint32_t{}, uint32_t{});
    }
  }
  return hash_value(value);
}

[[gnu::target("avx2")]] uint64_t test_bits_avx2(const uint32_t* words, const uint32_t* positions) {
  uint64_t found = 0;
  for (size_t first = 0; first < 64; first += 8) {
    const __m256i eight = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(positions + first));
    const __m256i gathered =
        _mm256_i32gather_epi32(reinterpret_cast<const int*>(words), _mm256_srli_epi32(eight, 5), 4);
    const __m256i in_sign_bit =
        _mm256_sllv_epi32(gathered, _mm256_andnot_si256(eight, _mm256_set1_epi32(31)));
    found |= static_cast<uint64_t>(_mm256_movemask_ps(_mm256_castsi256_ps(in_sign_bit))) << first;
  }
  return found;
}

/// `rows` has a place for each position. It becomes the rows whose positions are of set bits.
void select_set_bits(const uint32_t* words, const uint32_t* positions, Selection& rows) {
  const size_t size = rows.size();
  const size_t in_lanes = use_avx2() ? size / 64 * 64 : 0;
  uint32_t* next = rows.data();
  for (size_t first = 0; first < size; first += 64) {
    uint64_t found = first < in_lanes ? test_bits_avx2(words, positions + first) : 0;
    for (size_t row = std::min(first + 64, size); first >= in_lanes && row-- > first;) {
      found = 2 * found + (words[positions[row] / 32] >> (positions[row] % 32) & 1);
    }
    for (; found != 0; found &= found - 1) {
      *next++ = static_cast<uint32_t>(first + std::countr_zero(found));
    }
  }
  rows.resize(next - rows.data());
}

}  // namespace

void keep_positions(Selection& rows, Selection positions) {
  std::ranges::transform(positions, positions.begin(),
                         [&](uint32_t position) { return rows[position]; });
  rows = std::move(positions);
}

std::optional<DenseBitmap> DenseBitmap::build(const Vector& keys, MemoryReservation& memory) {
  Selection present = select_all(keys.size());
  keep_rows(present, [&](uint32_t row) { return !keys.is_null(row); });
  if (keys.type().physical() != Physical::kInt64 || present.empty()) {
    return std::nullopt;
  }
  const int64_t* values = keys.reader<int64_t>().entries;
  const auto [least, most] =
      std::ranges::minmax(present, {}, [values](uint32_t row) { return values[row]; });
  const auto first = static_cast<uint64_t>(values[least]);
  const uint64_t span = static_cast<uint64_t>(values[most]) - first;
  const size_t word_count = span / 32 + 2;
  if (span >= std::min<uint64_t>(kBitmapBits + kBitmapBitsPerKey * present.size(), INT32_MAX) ||
      !try_to_grow(memory, word_count * sizeof(uint32_t))) {
    return std::nullopt;
  }

  DenseBitmap bitmap;
  bitmap.first_ = first;
  bitmap.size_ = static_cast<uint32_t>(span + 1);
  bitmap.words_.resize(word_count);
  for (size_t row = 0; row < keys.size(); ++row) {
    const uint64_t position =
        keys.is_null(row) ? span + 2 : static_cast<uint64_t>(values[row]) - first;
    bitmap.words_[position / 32] |= 1U << (position % 32);
  }
  return bitmap;
}

void DenseBitmap::keep(const Vector& values, Selection& rows) const {
  const auto position_of = [first = first_, size = size_](int64_t value) {
    const uint64_t distance = static_cast<uint64_t>(value) - first;
    return std::min(
        static_cast<uint32_t>(distance >> 32) == 0 ? static_cast<uint32_t>(distance) : size, size);
  };
  const VectorReader<int64_t> reader = values.reader<int64_t>();
  if (values.form() != Vector::Form::kFlat || values.may_have_nulls() ||
      rows.size() < values.size()) {
    return keep_rows(rows, [&](uint32_t row) {
      const uint32_t position = reader.is_null(row) ? size_ + 1 : position_of(reader[row]);
      return words_[position / 32] >> (position % 32) & 1;
    });
  }
  const auto positions = std::make_unique_for_overwrite<uint32_t[]>(rows.size());
  in_widest_lanes([=, count = rows.size(), out = positions.get()] {
    std::transform(reader.entries, reader.entries + count, out, position_of);
  });
  select_set_bits(words_.data(), positions.get(), rows);
}

std::optional<KeyBloom> KeyBloom::build(const Vector& keys, MemoryReservation& memory,
                                        const ExecutionContext& context) {
  const RuntimeFilterSettings& settings = context.functions.runtime_filter;
  const auto items = static_cast<int64_t>(keys.size());
  const uint64_t bits =
      std::min(std::bit_ceil(static_cast<uint64_t>(spark::bits_for_join(items, settings))),
               std::bit_floor(static_cast<uint64_t>(settings.max_num_bits)));
  const auto ideal =
      spark::BloomShape::for_items(spark::Version::kV2, items, static_cast<int64_t>(bits));
  const spark::BloomShape shape(ideal.version(),
                                std::min<int64_t>(ideal.hash_funcs(), kMostHashFuncs), 0,
                                static_cast<int64_t>(ideal.bit_count() / 64));
  if (!try_to_grow(memory, shape.body_bytes())) {
    return std::nullopt;
  }

  KeyBloom bloom(shape);
  for_each_slice({{keys}, keys.size()}, context, [&](const Batch& slice, size_t /*first*/) {
    bloom.filter_.put<int64_t>(
        spark::hash_join_keys(slice.columns[0], select_all(slice.row_count)));
  });
  return bloom;
}

// NULL has a hash like any other value.
void KeyBloom::keep(const Vector& values, Selection& rows) const {
  keep_positions(rows, filter_.view().probe<int64_t>(spark::hash_join_keys(values, rows)));
}

std::vector<uint32_t> HashScreen::positions_of(const Vector& values, Rows rows) const {
  std::vector<uint32_t> positions(rows.size());
  with_physical(values.type(), [&]<typename T>() {
    const auto position_of = [reader = values.reader<T>(), shift = shift_](uint32_t row) {
      return reader.is_null(row) ? 0
                                 : static_cast<uint32_t>(quick_hash(reader.entries[row]) >> shift);
    };
    std::ranges::transform(rows, positions.begin(), position_of);
  });
  return positions;
}

std::optional<HashScreen> HashScreen::build(const Vector& keys, MemoryReservation& memory) {
  const uint64_t bits = std::min(std::bit_ceil(kScreenBitsPerKey * keys.size()), uint64_t{1} << 31);
  if (!try_to_grow(memory, bits / 8)) {
    return std::nullopt;
  }
  HashScreen screen;
  screen.shift_ = 64 - std::countr_zero(bits);
  screen.words_.resize(bits / 32);
  for (const uint32_t position : screen.positions_of(keys, select_all(keys.size()))) {
    screen.words_[position / 32] |= 1U << (position % 32);
  }
  return screen;
}

void HashScreen::keep(const Vector& values, Selection& rows) const {
  Selection passed(rows.size());
  select_set_bits(words_.data(), positions_of(values, rows).data(), passed);
  keep_positions(rows, std::move(passed));
}

std::optional<TailScreen> build_tail_screen(const Vector& keys, MemoryReservation& memory) {
  if (keys.type().physical() != Physical::kBytes ||
      !try_to_grow(memory, TailScreen::bytes_for(keys.size()))) {
    return std::nullopt;
  }
  TailScreen screen(keys.size());
  const VectorReader<std::string_view> reader = keys.reader<std::string_view>();
  for (size_t row = 0; row < keys.size(); ++row) {
    if (!reader.is_null(row)) {
      screen.add(reader[row]);
    }
  }
  return screen;
}

}  // namespace winnow
