#include "executor/rows/row_order.h"

#include <algorithm>
#include <bit>
#include <memory>

namespace winnow {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;

/// A digit of text is this many bytes, and then how many were left, counting no further than 8.
constexpr size_t kBytesPerDigit = 7;

/// Fewer rows are sorted by comparing their digits, and more by dealing them into buckets.
constexpr size_t kFewRows = 256;
constexpr int kBucketBits = 10;
constexpr size_t kRowsWorthThreads = size_t{1} << 15;

/// Each digit is a level of recursion. Rows that are still tied after this many are compared.
constexpr size_t kMostDigits = 24;

template <typename T>
int compare_values(const Vector& left, size_t left_row, const Vector& right, size_t right_row) {
  return three_way(left.reader<T>()[left_row], right.reader<T>()[right_row]);
}

/// A number that is in the order of the values. Text has one for each `offset`.
template <typename T>
uint64_t digit_of(const T& value, size_t offset) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    const size_t remaining = value.size() - offset;
    uint64_t bytes = 0;
    std::copy_n(value.data() + offset, std::min(remaining, kBytesPerDigit),
                reinterpret_cast<char*>(&bytes));
    return __builtin_bswap64(bytes) | std::min(remaining, kBytesPerDigit + 1);
  } else if constexpr (std::is_same_v<T, double>) {
    // Adding zero turns -0 into 0.
    const auto bits = std::bit_cast<uint64_t>(value + 0.0);
    return std::isnan(value) ? UINT64_MAX : (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
  } else {
    return static_cast<uint64_t>(value) ^ kSignBit;
  }
}

/// Sorts by one 64-bit digit of the keys at a time, and goes on to the next only among rows that
/// tie, so most rows' values are read once.
class DigitSort {
 public:
  struct Item {
    uint64_t digit;
    uint32_t row;
  };

  /// Which digit: of which key, how far into it, and how many came before.
  struct Place {
    size_t key = 0;
    size_t offset = 0;
    size_t depth = 0;
  };

  DigitSort(const RowOrder& order, const Batch& rows, const ExecutionContext& context)
      : order_(order), rows_(rows), context_(context) {}

  /// The items tie on all before `place`, and their rows ascend. `spare` is as long.
  void sort(std::span<Item> items, std::span<Item> spare, Place place) const {
    if (items.size() < 2 || place.key == order_.keys().size()) {
      return;
    }
    const RowOrder::Key& key = order_.keys()[place.key];
    const Vector& column = rows_.columns[key.position];
    with_physical(key.type, [&]<typename T>() {
      if constexpr (!kHasCompare<T>) {
        if (place.depth < kMostDigits) {
          const size_t nulls = place.offset == 0 ? split_off_nulls(column, items, spare, place) : 0;
          const std::span<Item> values =
              items.subspan(key.nulls_first ? nulls : 0, items.size() - nulls);
          const VectorReader<T> reader = column.reader<T>();
          const uint64_t flip = key.descending ? UINT64_MAX : 0;
          for (Item& item : values) {
            item.digit = digit_of(reader[item.row], place.offset) ^ flip;
          }
          return sort_by_digit(values, spare.first(values.size()), place);
        }
      }
      sort_by_comparing(items, place.key);
    });
  }

 private:
  /// Moves the NULLs to their end, sorts them, and returns how many there are.
  size_t split_off_nulls(const Vector& column, std::span<Item> items, std::span<Item> spare,
                         Place place) const {
    if (!column.may_have_nulls()) {
      return 0;
    }
    const bool nulls_first = order_.keys()[place.key].nulls_first;
    const auto second = std::ranges::stable_partition(
        items, [&](const Item& item) { return column.is_null(item.row) == nulls_first; });
    const std::span<Item> nulls = nulls_first ? std::span(items.begin(), second.begin())
                                              : std::span(second.begin(), items.end());
    sort(nulls, spare.first(nulls.size()), {place.key + 1, 0, place.depth + 1});
    return nulls.size();
  }

  void sort_by_digit(std::span<Item> items, std::span<Item> spare, Place place) const {
    if (items.size() > kFewRows) {
      return deal(items, spare, place);
    }
    std::ranges::sort(items, [](const Item& a, const Item& b) {
      return (Uint128{a.digit} << 32 | a.row) < (Uint128{b.digit} << 32 | b.row);
    });
    for (size_t first = 0, end = 0; first < items.size(); first = end) {
      while (end < items.size() && items[end].digit == items[first].digit) {
        ++end;
      }
      if (end - first > 1) {
        break_tie(items.subspan(first, end - first), spare.subspan(first, end - first), place);
      }
    }
  }

  void deal(std::span<Item> items, std::span<Item> spare, Place place) const {
    context_.check_interruption();
    const auto [least, most] = std::ranges::minmax(items, {}, &Item::digit);
    if (least.digit == most.digit) {
      return break_tie(items, spare, place);
    }
    const int shift =
        std::max(static_cast<int>(std::bit_width(most.digit - least.digit)) - kBucketBits, 0);
    const auto bucket_of = [&, base = least.digit](const Item& item) {
      return (item.digit - base) >> shift;
    };

    std::vector<uint32_t> starts(bucket_of(most) + 2);
    for (const Item& item : items) {
      ++starts[bucket_of(item) + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    context_.check_interruption();
    std::vector<uint32_t> next = starts;
    for (const Item& item : items) {
      spare[next[bucket_of(item)]++] = item;
    }
    std::ranges::copy(spare, items.begin());

    const auto sort_bucket = [&](size_t bucket, size_t /*lane*/) {
      if (const size_t count = starts[bucket + 1] - starts[bucket]; count > 1) {
        sort_by_digit(items.subspan(starts[bucket], count), spare.subspan(starts[bucket], count),
                      place);
      }
    };
    context_.pool.parallel_for(starts.size() - 1, sort_bucket, items.size() < kRowsWorthThreads);
  }

  void break_tie(std::span<Item> items, std::span<Item> spare, Place place) const {
    const RowOrder::Key& key = order_.keys()[place.key];
    const auto remaining =
        static_cast<uint8_t>(key.descending ? ~items.front().digit : items.front().digit);
    const bool has_more = key.type.physical() == Physical::kBytes && remaining > kBytesPerDigit;
    sort(items, spare,
         {place.key + (has_more ? 0 : 1), has_more ? place.offset + kBytesPerDigit : 0,
          place.depth + 1});
  }

  void sort_by_comparing(std::span<Item> items, size_t first_key) const {
    constexpr size_t kComparisonsBetweenChecks = size_t{1} << 16;
    size_t comparisons = 0;
    std::ranges::stable_sort(items, [&](const Item& a, const Item& b) {
      if (++comparisons % kComparisonsBetweenChecks == 0) {
        context_.check_interruption();
      }
      return order_.compare(rows_, a.row, rows_, b.row, first_key) < 0;
    });
  }

  const RowOrder& order_;
  const Batch& rows_;
  const ExecutionContext& context_;
};

}  // namespace

void RowOrder::add_key(Key key) {
  keys_.push_back(key);
  comparers_.push_back(
      with_physical(key.type, []<typename T>() -> Comparer { return compare_values<T>; }));
}

RowOrder RowOrder::prefix(size_t key_count) const {
  RowOrder shorter = *this;
  shorter.keys_.resize(key_count);
  shorter.comparers_.resize(key_count);
  return shorter;
}

int RowOrder::compare(const Batch& left, size_t left_row, const Batch& right, size_t right_row,
                      size_t first_key) const {
  for (size_t index = first_key; index < keys_.size(); ++index) {
    const Key& key = keys_[index];
    const Vector& a = left.columns[key.position];
    const Vector& b = right.columns[key.position];
    if (a.is_null(left_row) != b.is_null(right_row)) {
      return a.is_null(left_row) == key.nulls_first ? -1 : 1;
    }
    if (const int order = a.is_null(left_row) ? 0 : comparers_[index](a, left_row, b, right_row);
        order != 0) {
      return (order < 0) == key.descending ? 1 : -1;
    }
  }
  return 0;
}

void RowOrder::keep_before(const Batch& batch, const Batch& limit, Selection& rows) const {
  // Most rows lose on the first key, which a loop of its own can tell.
  const Key& key = keys_.front();
  if (const Vector& bound = limit.columns[key.position]; !bound.is_null(0)) {
    with_physical(key.type, [&]<typename T>() {
      const VectorReader<T> values = batch.columns[key.position].reader<T>();
      const T last = bound.reader<T>()[0];
      keep_rows(rows, [&](uint32_t row) {
        return values.is_null(row) ||
               !(key.descending ? is_less(values[row], last) : is_less(last, values[row]));
      });
    });
  }
  keep_rows(rows, [&](uint32_t row) { return compare(batch, row, limit, 0) < 0; });
}

std::vector<uint32_t> RowOrder::sort(const Batch& rows, const ExecutionContext& context) const {
  const size_t count = rows.row_count;
  MemoryReservation memory(context.memory);
  memory.resize(count * (2 * sizeof(DigitSort::Item) + sizeof(uint32_t)));
  // Not cleared, which would touch all its pages before the first check for a cancel.
  const auto room = std::make_unique_for_overwrite<DigitSort::Item[]>(2 * count);
  const std::span both(room.get(), 2 * count);
  const std::span items = both.first(count);
  for (uint32_t row = 0; row < count; ++row) {
    items[row] = {0, row};
  }
  context.check_interruption();
  DigitSort(*this, rows, context).sort(items, both.last(count), {});

  std::vector<uint32_t> positions(count);
  std::ranges::transform(items, positions.begin(), &DigitSort::Item::row);
  return positions;
}

}  // namespace winnow
