#include "executor/filters/key_summaries.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/error.h"
#include "core/spark/xxhash64.h"
#include "core/vector/set_bits.h"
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

}  // namespace

std::optional<DenseBitmap> build_dense_bitmap(const Vector& keys, MemoryReservation& memory) {
  Selection present = select_all(keys.size());
  keep_rows(present, [&](uint32_t row) { return !keys.is_null(row); });
  if (keys.type().physical() != Physical::kInt64 || present.empty()) {
    return std::nullopt;
  }
  const int64_t* values = keys.reader<int64_t>().entries;
  const auto [least, most] =
      std::ranges::minmax(present, {}, [values](uint32_t row) { return values[row]; });
  const uint64_t span = static_cast<uint64_t>(values[most]) - static_cast<uint64_t>(values[least]);
  const auto size = static_cast<uint32_t>(span + 1);
  if (span >= std::min<uint64_t>(kBitmapBits + kBitmapBitsPerKey * present.size(), INT32_MAX) ||
      !try_to_grow(memory, DenseBitmap::bytes_for(size))) {
    return std::nullopt;
  }

  DenseBitmap bitmap(values[least], size);
  for (const uint32_t row : present) {
    bitmap.add(values[row]);
  }
  if (present.size() < keys.size()) {
    bitmap.add_null();
  }
  return bitmap;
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
  keep_by_bits(words_.data(), positions_of(values, rows).data(), rows);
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
