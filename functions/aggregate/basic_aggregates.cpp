#include <cmath>
#include <optional>

#include "core/types/number.h"
#include "functions/aggregate/state_accumulator.h"
#include "functions/topics.h"

namespace winnow {
namespace {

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
    if (all_count && counts_.size() == 1) {
      counts_.front() += std::ssize(rows);
      return;
    }
    for (const uint32_t row : rows) {
      counts_[groups[row]] += all_count || !arguments.front().is_null(row) ? 1 : 0;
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
  std::vector<int64_t> counts_;
};

template <typename T>
T plus(const T& left, const T& right) {
  const T sum = left + right;
  if constexpr (std::is_same_v<T, double>) {
    if (std::isinf(sum) && !std::isinf(left) && !std::isinf(right)) {
      throw Error(sqlstate::kNumericValueOutOfRange, "value out of range: overflow");
    }
  }
  return sum;
}

/// What sum and avg share. Integers are summed in 128 bits, which no number of rows overflows.
template <typename T>
struct Total {
  using Input = T;
  using Wide = std::conditional_t<std::is_integral_v<T>, Int128, T>;

  Wide sum{};
  int64_t count = 0;

  void add(const T& value) {
    sum = plus<Wide>(sum, value);
    ++count;
  }

  void merge(const Total& other) {
    sum = plus(sum, other.sum);
    count += other.count;
  }

  auto exact_sum() const {
    if constexpr (std::is_integral_v<T>) {
      return Decimal{sum, 0};
    } else {
      return sum;
    }
  }
};

template <typename T>
struct Sum : Total<T> {
  auto result() const { return this->count > 0 ? std::optional(this->exact_sum()) : std::nullopt; }
};

/// Of smallint and integer, whose sums are bigint.
struct NarrowSum : Total<int64_t> {
  std::optional<int64_t> result() const {
    if (sum != static_cast<int64_t>(sum)) {
      throw_out_of_range(kBigInt);
    }
    return count > 0 ? std::optional(static_cast<int64_t>(sum)) : std::nullopt;
  }
};

template <typename T>
struct Average : Total<T> {
  auto result() const { return this->count > 0 ? std::optional(mean()) : std::nullopt; }

  auto mean() const {
    if constexpr (std::is_same_v<T, double>) {
      return this->sum / static_cast<double>(this->count);
    } else {
      return this->exact_sum() / Decimal{this->count, 0};
    }
  }
};

/// The least value, or the greatest. Of booleans those are bool_and and bool_or.
template <typename T, bool Greatest>
struct Extreme {
  using Input = T;

  std::optional<std::conditional_t<kIsBytes<T>, std::string, T>> best;

  void add(const T& value) {
    if (!best || (Greatest ? is_less(T(*best), value) : is_less(value, T(*best)))) {
      best = value;
    }
  }

  void merge(const Extreme& other) {
    if (other.best) {
      add(T(*other.best));
    }
  }

  std::optional<T> result() const { return best ? std::optional(T(*best)) : std::nullopt; }
};

template <typename State>
Function aggregate(std::string_view name, Type argument, Type result) {
  return {name, {argument}, result, nullptr, StateAccumulator<State>::make};
}

}  // namespace

void add_basic_aggregates(FunctionList& table) {
  table.functions.push_back({"count", {}, kBigInt, nullptr, Counter::make});
  table.functions.push_back({"count", {kAnyType}, kBigInt, nullptr, Counter::make});
  for (const Type type : kScalarTypes) {
    with_physical(type, [&]<typename T>() {
      table.functions.push_back(
          aggregate<Extreme<T, false>>(type == kBoolean ? "bool_and" : "min", type, type));
      table.functions.push_back(
          aggregate<Extreme<T, true>>(type == kBoolean ? "bool_or" : "max", type, type));
    });
  }

  table.functions.push_back(aggregate<NarrowSum>("sum", kSmallInt, kBigInt));
  table.functions.push_back(aggregate<NarrowSum>("sum", kInteger, kBigInt));
  table.functions.push_back(aggregate<Sum<int64_t>>("sum", kBigInt, kNumeric));
  table.functions.push_back(aggregate<Sum<Decimal>>("sum", kNumeric, kNumeric));
  table.functions.push_back(aggregate<Sum<double>>("sum", kDouble, kDouble));

  for (const Type type : {kSmallInt, kInteger, kBigInt}) {
    table.functions.push_back(aggregate<Average<int64_t>>("avg", type, kNumeric));
  }
  table.functions.push_back(aggregate<Average<Decimal>>("avg", kNumeric, kNumeric));
  table.functions.push_back(aggregate<Average<double>>("avg", kDouble, kDouble));
}

}  // namespace winnow
