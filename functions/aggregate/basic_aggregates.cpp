#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/numeric/number.h"
#include "core/sketch/distinct_sketch.h"
#include "core/time/interval.h"
#include "core/widest_lanes.h"
#include "functions/aggregate/accumulate.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// So many groups can be given totals of their own in each of several lanes.
constexpr size_t kFewGroups = 16;
constexpr size_t kLanes = 4;

/// Serves count(*) too, which has no argument.
class Counter final : public Accumulator {
 public:
  static std::unique_ptr<Accumulator> make(const AggregateSetup& /*setup*/) {
    return std::make_unique<Counter>();
  }

  void resize(size_t group_count) override { counts_.resize(group_count); }

  void add(std::span<const Vector> arguments, Rows rows,
           std::span<const uint32_t> groups) override {
    const bool all_count = arguments.empty() || !arguments.front().may_have_nulls();
    if (!all_count) {
      const auto values = arguments.front().reader<char>();
      for (const uint32_t row : rows) {
        counts_[groups[row]] += values.is_null(row) ? 0 : 1;
      }
    } else if (counts_.size() == 1) {
      counts_.front() += std::ssize(rows);
    } else if (counts_.size() <= kFewGroups && rows.size() == groups.size()) {
      count_in_lanes(groups);
    } else {
      for (const uint32_t row : rows) {
        ++counts_[groups[row]];
      }
    }
  }

  void merge(const Accumulator& other, std::span<const uint32_t> from,
             std::span<const uint32_t> to) override {
    const std::vector<int64_t>& others = dynamic_cast<const Counter&>(other).counts_;
    for (size_t index = 0; index < from.size(); ++index) {
      counts_[to[index]] += others[from[index]];
    }
  }

  Vector finish(std::span<const uint32_t> groups) override {
    Vector results = Vector::flat(kBigInt, groups.size());
    for (size_t row = 0; row < groups.size(); ++row) {
      results.set(row, counts_[groups[row]]);
    }
    return results;
  }

  size_t allocated_bytes() const override { return counts_.capacity() * sizeof(int64_t); }

 private:
  /// Neighbouring rows are often of one group, and would each wait for the last one's count.
  void count_in_lanes(std::span<const uint32_t> groups) {
    std::array<std::array<uint32_t, kFewGroups>, kLanes> lanes{};
    for (; groups.size() >= kLanes; groups = groups.subspan(kLanes)) {
      for (size_t lane = 0; lane < kLanes; ++lane) {
        ++lanes[lane][groups[lane]];
      }
    }
    for (const uint32_t group : groups) {
      ++counts_[group];
    }
    for (size_t group = 0; group < counts_.size(); ++group) {
      for (const auto& lane : lanes) {
        counts_[group] += lane[group];
      }
    }
  }

  std::vector<int64_t> counts_;
};

/// Counts a few values exactly by their hashes, and more with a sketch.
class DistinctHashes {
 public:
  void add(Cell value) {
    if (!value.is_null()) {
      // The sketch needs every bit to be random, which hash_value does not promise.
      add_hash(hash_key(with_physical(value.type(), [&]<typename T>() {
        return static_cast<int64_t>(hash_value(value.as<T>()));
      })));
    }
  }

  void merge(const DistinctHashes& other) {
    if (other.sketch_) {
      sketch().merge(*other.sketch_);
    }
    for (const KeyHash hash : other.few_) {
      add_hash(hash);
    }
  }

  size_t heap_bytes() const {
    return sketch_ ? DistinctSketch::kBytes : few_.capacity() * sizeof(KeyHash);
  }

  static int64_t count(const DistinctHashes& hashes) {
    return hashes.sketch_ ? std::llround(hashes.sketch_->estimate()) : std::ssize(hashes.few_);
  }

 private:
  static constexpr size_t kMaxFew = 1024;

  void add_hash(KeyHash hash) {
    const auto place = std::ranges::lower_bound(few_, hash);
    if (place != few_.end() && *place == hash) {
      return;
    }
    if (sketch_ || few_.size() == kMaxFew) {
      sketch().add(hash);
    } else {
      few_.insert(place, hash);
    }
  }

  DistinctSketch& sketch() {
    if (!sketch_) {
      sketch_.emplace();
      for (const KeyHash hash : std::exchange(few_, {})) {
        sketch_->add(hash);
      }
    }
    return *sketch_;
  }

  std::vector<KeyHash> few_;  ///< Sorted. Empty once there is a sketch.
  std::optional<DistinctSketch> sketch_;
};

template <typename T>
T plus(const T& left, const T& right) {
  const T sum = left + right;
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isinf(sum) && !std::isinf(left) && !std::isinf(right)) {
      throw Error(sqlstate::kNumericValueOutOfRange, "value out of range: overflow");
    }
  }
  return sum;
}

/// What sum and avg share. Integers are summed in 128 bits, which no number of rows overflows.
template <typename Input, typename Sum = Input>
struct Total {
  Sum sum = zero();
  int64_t count = 0;

  void add(const Input& value) {
    if constexpr (std::is_same_v<Sum, Interval>) {
      sum = sum + Interval::decode(value);
    } else {
      sum = plus(sum, static_cast<Sum>(value));
    }
    ++count;
  }

  void merge(const Total& other) {
    sum = plus(sum, other.sum);
    count += other.count;
  }

  /// Of floats it is -0 that changes nothing when added.
  static Sum zero() { return -Sum{}; }
};

struct IntegerTotal : Total<int64_t, Int128> {
  /// Where there are few groups, and the batch's sums are sure to fit 64 bits, a row takes one
  /// addition. The rows take turns at several totals, so that none waits for the last.
  static bool try_add_all(std::span<IntegerTotal> totals, const int64_t* values, Rows rows,
                          std::span<const uint32_t> groups) {
    constexpr size_t kFewestRows = 256;
    if (totals.size() > kFewGroups || rows.size() < kFewestRows || !has_no_gaps(rows) ||
        !do_sums_fit({values, rows.size()})) {
      return false;
    }
    using SumAndCount [[gnu::vector_size(16)]] = int64_t;
    SumAndCount lanes[kLanes][kFewGroups] = {};
    size_t row = 0;
    for (; row + kLanes <= rows.size(); row += kLanes) {
      for (size_t lane = 0; lane < kLanes; ++lane) {
        lanes[lane][groups[row + lane]] += SumAndCount{values[row + lane], 1};
      }
    }
    for (; row < rows.size(); ++row) {
      totals[groups[row]].add(values[row]);
    }
    for (size_t group = 0; group < totals.size(); ++group) {
      for (const auto& lane : lanes) {
        totals[group].merge({lane[group][0], lane[group][1]});
      }
    }
    return true;
  }

  static bool do_sums_fit(std::span<const int64_t> values) {
    const uint64_t magnitudes = in_widest_lanes([values] {
      return std::accumulate(values.begin(), values.end(), uint64_t{0}, [](auto bits, auto value) {
        return bits | static_cast<uint64_t>(value < 0 ? ~value : value);
      });
    });
    return std::bit_width(magnitudes) + std::bit_width(values.size()) < 64;
  }
};

using IntervalTotal = Total<Composite, Interval>;

/// A sum as its physical type.
Decimal held(Int128 sum) {
  return {sum, 0};
}
Decimal held(const Decimal& sum) {
  return sum;
}
double held(double sum) {
  return sum;
}
std::string held(const Interval& sum) {
  return sum.encode();
}

template <typename State>
auto sum(const State& total) {
  return total.count > 0 ? std::optional(held(total.sum)) : std::nullopt;
}

/// Of smallint and integer, whose sums are bigint.
std::optional<int64_t> narrow_sum(const IntegerTotal& total) {
  if (total.sum != static_cast<int64_t>(total.sum)) {
    throw_out_of_range(kBigInt);
  }
  return total.count > 0 ? std::optional(static_cast<int64_t>(total.sum)) : std::nullopt;
}

template <typename State>
std::optional<Decimal> exact_mean(const State& total) {
  return total.count > 0 ? std::optional(held(total.sum) / Decimal{total.count, 0}) : std::nullopt;
}

std::optional<double> double_mean(const Total<double>& total) {
  // PostgreSQL's mean, unlike its sum, starts from 0 and so is never -0.
  return total.count > 0 ? std::optional((total.sum + 0.0) / static_cast<double>(total.count))
                         : std::nullopt;
}

std::optional<std::string> interval_mean(const IntervalTotal& total) {
  return total.count > 0 ? std::optional(held(total.sum / static_cast<double>(total.count)))
                         : std::nullopt;
}

/// The least value, or the greatest. Of booleans those are bool_and and bool_or. Of equal values
/// that are written differently, as 1.0 and 1.00 are, the last is kept.
template <typename T, bool Greatest>
struct Extreme {
  std::optional<std::conditional_t<kIsBytes<T>, std::string, T>> best;

  void add(const T& value) {
    if (!best || !(Greatest ? is_less(value, T(*best)) : is_less(T(*best), value))) {
      best = value;
    }
  }

  void merge(const Extreme& other) {
    if (other.best) {
      add(T(*other.best));
    }
  }

  size_t heap_bytes() const
    requires kIsBytes<T>
  {
    return best ? best->capacity() : 0;
  }

  static const auto& result(const Extreme& extreme) { return extreme.best; }
};

struct Bits {
  int64_t in_all = -1;
  int64_t in_any = 0;
  int64_t in_odd_number = 0;
  bool has_rows = false;

  void add(int64_t value) { merge({value, value, value, true}); }

  void merge(const Bits& other) {
    in_all &= other.in_all;
    in_any |= other.in_any;
    in_odd_number ^= other.in_odd_number;
    has_rows = has_rows || other.has_rows;
  }
};

template <int64_t Bits::* Member>
std::optional<int64_t> bits_set(const Bits& bits) {
  return bits.has_rows ? std::optional(bits.*Member) : std::nullopt;
}

void add_extremes(FunctionList& table) {
  for (const Type type : {kSmallInt, kInteger, kBigInt, kNumeric, kReal, kDouble, kText, kInet,
                          kDate, kTimestamp, kTimestampTz, kInterval, kOid, kAnyArray}) {
    with_physical(type, [&]<typename T>() {
      table.define("min", "The least value.")
          .aggregate({type}, type, accumulate<Extreme<T, false>::result>);
      table.define("max", "The greatest value.")
          .aggregate({type}, type, accumulate<Extreme<T, true>::result>);
    });
  }
  table.define_names({"bool_and", "every"}, "Whether all are true.")
      .aggregate({kBoolean}, kBoolean, accumulate<Extreme<bool, false>::result>);
  table.define("bool_or", "Whether any is true.")
      .aggregate({kBoolean}, kBoolean, accumulate<Extreme<bool, true>::result>);
}

}  // namespace

void add_basic_aggregates(FunctionList& table) {
  table.begin_topic("Aggregates");
  table.define("count", "The number of rows, or of values that are not NULL.")
      .aggregate({}, kBigInt, Counter::make)
      .aggregate({kAnyType}, kBigInt, Counter::make);
  table
      .define("approx_count_distinct",
              "Winnow's own: `count(DISTINCT)` in 16 KiB a group (HyperLogLog). Exact up to 1,024, "
              "and then with a standard error of about 1%.")
      .aggregate({kAnyType}, kBigInt, accumulate<DistinctHashes::count>);

  table.define("sum", "The sum.")
      .aggregate({kSmallInt}, kBigInt, accumulate<narrow_sum>)
      .aggregate({kInteger}, kBigInt, accumulate<narrow_sum>)
      .aggregate({kBigInt}, kNumeric, accumulate<sum<IntegerTotal>>)
      .aggregate({kNumeric}, kNumeric, accumulate<sum<Total<Decimal>>>)
      .aggregate({kReal}, kReal, accumulate<sum<Total<double, float>>>)
      .aggregate({kDouble}, kDouble, accumulate<sum<Total<double>>>)
      .aggregate({kInterval}, kInterval, accumulate<sum<IntervalTotal>>);
  table.define("avg", "The mean.")
      .aggregate({kSmallInt}, kNumeric, accumulate<exact_mean<IntegerTotal>>)
      .aggregate({kInteger}, kNumeric, accumulate<exact_mean<IntegerTotal>>)
      .aggregate({kBigInt}, kNumeric, accumulate<exact_mean<IntegerTotal>>)
      .aggregate({kNumeric}, kNumeric, accumulate<exact_mean<Total<Decimal>>>)
      .aggregate({kReal}, kDouble, accumulate<double_mean>)
      .aggregate({kDouble}, kDouble, accumulate<double_mean>)
      .aggregate({kInterval}, kInterval, accumulate<interval_mean>);
  add_extremes(table);

  for (const Type type : {kSmallInt, kInteger, kBigInt}) {
    table.define("bit_and", "The bits that all have.")
        .aggregate({type}, type, accumulate<bits_set<&Bits::in_all>>);
    table.define("bit_or", "The bits that any has.")
        .aggregate({type}, type, accumulate<bits_set<&Bits::in_any>>);
    table.define("bit_xor", "The bits that an odd number have.")
        .aggregate({type}, type, accumulate<bits_set<&Bits::in_odd_number>>);
  }
}

}  // namespace winnow
