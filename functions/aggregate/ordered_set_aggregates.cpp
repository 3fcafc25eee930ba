#include <algorithm>
#include <cmath>

#include "core/time/interval.h"
#include "functions/aggregate/accumulate.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// A group's values that are not NULL. `T` is int64_t, double or, for all other types, Value.
template <typename T>
class Sample {
 public:
  /// The value is the last argument. Any before it has the fraction or fractions.
  void add(Cells arguments) {
    const Cell value = arguments[arguments.size() - 1];
    if (value.is_null()) {
      return;
    }
    if (values_.empty() && arguments.size() > 1) {
      fractions_ = arguments[0].value();
      content_bytes_ += content_bytes_of(arguments[0]);
    }
    if constexpr (std::is_same_v<T, Value>) {
      values_.push_back(value.value());
      content_bytes_ += content_bytes_of(value);
    } else {
      values_.push_back(value.as<T>());
    }
  }

  void merge(const Sample& other) {
    if (values_.empty()) {
      fractions_ = other.fractions_;
    }
    values_.insert(values_.end(), other.values_.begin(), other.values_.end());
    content_bytes_ += other.content_bytes_;
  }

  size_t heap_bytes() const { return values_.capacity() * sizeof(T) + content_bytes_; }

  size_t size() const { return values_.size(); }
  /// NULL if there are no values.
  const Value& fractions() const { return fractions_; }

  /// The value that `rank` others come before. The first few take linear time each, and after that
  /// the values are sorted.
  const T& at(size_t rank, const AggregateSetup& setup) {
    constexpr size_t kMaxSelections = 8;
    constexpr size_t kComparisonsBetweenChecks = size_t{1} << 16;
    size_t comparisons = 0;
    const auto before = [&](const T& left, const T& right) {
      if (++comparisons % kComparisonsBetweenChecks == 0) {
        setup.context.check_interruption();
      }
      return Before()(left, right);
    };

    const auto wanted =
        values_.begin() + static_cast<ptrdiff_t>(setup.descending ? size() - 1 - rank : rank);
    if (sorted_count_ != size()) {
      if (++selection_count_ <= kMaxSelections) {
        std::nth_element(values_.begin(), wanted, values_.end(), before);
      } else {
        std::sort(values_.begin(), values_.end(), before);
        sorted_count_ = size();
      }
    }
    return *wanted;
  }

  struct Before {
    bool operator()(const T& left, const T& right) const {
      if constexpr (std::is_same_v<T, Value>) {
        return compare(left, right) < 0;
      } else {
        return is_less(left, right);
      }
    }
  };

 private:
  static size_t content_bytes_of(Cell cell) { return cell.vector.slice(cell.row, 1).flat_bytes(); }

  std::vector<T> values_;
  Value fractions_;
  size_t content_bytes_ = 0;
  size_t selection_count_ = 0;
  size_t sorted_count_ = 0;
};

template <typename T>
Value value_at(const AggregateSetup& setup, Sample<T>& sample, size_t rank) {
  if constexpr (std::is_same_v<T, Value>) {
    return sample.at(rank, setup);
  } else {
    return Value::of(setup.arguments.back(), sample.at(rank, setup));
  }
}

/// The result for a fraction, or for an array of them.
Value for_fractions(Type result_type, const Value& fractions,
                    const std::function<Value(double)>& percentile) {
  if (fractions.is_null()) {
    return Value(result_type);
  }
  if (fractions.type().is_array) {
    std::vector<Value> results = fractions.elements();
    for (Value& result : results) {
      result = for_fractions(result_type.element(), result, percentile);
    }
    return Value::array(result_type.element(), results);
  }
  const auto fraction = fractions.as<double>();
  if (std::isnan(fraction) || fraction < 0 || fraction > 1) {
    throw Error(sqlstate::kNumericValueOutOfRange, "percentile value {} is not between 0 and 1",
                fraction);
  }
  return percentile(fraction);
}

template <typename T>
Value percentile_disc(const AggregateSetup& setup, Sample<T>& sample) {
  return for_fractions(setup.result_type, sample.fractions(), [&](double fraction) {
    const double count = std::ceil(fraction * static_cast<double>(sample.size()));
    return value_at(setup, sample, static_cast<size_t>(std::max(count - 1, 0.0)));
  });
}

Value interpolate(const Value& first, const Value& second, double weight) {
  if (first.type() == kDouble) {
    const auto start = first.as<double>();
    return Value::of(kDouble, start + weight * (second.as<double>() - start));
  }
  const Interval start = Interval::decode(first.as<Composite>());
  const Interval between = start + (Interval::decode(second.as<Composite>()) - start) * weight;
  return Value::of(kInterval, Composite(between.encode()));
}

template <typename T>
Value percentile_cont(const AggregateSetup& setup, Sample<T>& sample) {
  return for_fractions(setup.result_type, sample.fractions(), [&](double fraction) {
    const double position = fraction * static_cast<double>(sample.size() - 1);
    const auto rank = static_cast<size_t>(position);
    const double weight = position - static_cast<double>(rank);
    const Value first = value_at(setup, sample, rank);
    return weight == 0 ? first : interpolate(first, value_at(setup, sample, rank + 1), weight);
  });
}

template <typename T>
Value mode(const AggregateSetup& setup, Sample<T>& sample) {
  const typename Sample<T>::Before before;
  size_t best_start = 0;
  size_t best_count = 0;
  for (size_t start = 0, end = 0; start < sample.size(); start = end) {
    const T value = sample.at(start, setup);
    for (++end; end < sample.size(); ++end) {
      if (const T& next = sample.at(end, setup); before(value, next) || before(next, value)) {
        break;
      }
    }
    if (end - start > best_count) {
      best_start = start;
      best_count = end - start;
    }
  }
  return best_count > 0 ? value_at(setup, sample, best_start) : Value(setup.result_type);
}

template <auto OfIntegers, auto OfDoubles, auto OfValues>
std::unique_ptr<Accumulator> accumulate_any(const AggregateSetup& setup) {
  switch (setup.arguments.back().physical()) {
    case Physical::kInt64:
      return accumulate<OfIntegers>(setup);
    case Physical::kDouble:
      return accumulate<OfDoubles>(setup);
    default:
      return accumulate<OfValues>(setup);
  }
}

}  // namespace

void add_ordered_set_aggregates(FunctionList& table) {
  table.begin_topic("Aggregates");
  table.define("percentile_cont",
               "The value at each fraction of the order, between its neighbours.");
  for (const Type type : {kDouble, kInterval}) {
    const auto make =
        type == kDouble ? accumulate<percentile_cont<double>> : accumulate<percentile_cont<Value>>;
    table.aggregate({kDouble, type}, type, make).as_ordered_set();
    table.aggregate({kDouble.array(), type}, type.array(), make).as_ordered_set();
  }

  const auto make_discrete =
      accumulate_any<percentile_disc<int64_t>, percentile_disc<double>, percentile_disc<Value>>;
  table.define("percentile_disc", "The first value that reaches each fraction of the order.")
      .aggregate({kDouble, kAnyElement}, kAnyElement, make_discrete)
      .as_ordered_set()
      .aggregate({kDouble.array(), kAnyElement}, kAnyArray, make_discrete)
      .as_ordered_set();
  table.define("mode", "The most frequent value, or the first of those.")
      .aggregate({kAnyElement}, kAnyElement,
                 accumulate_any<mode<int64_t>, mode<double>, mode<Value>>)
      .as_ordered_set();
}

}  // namespace winnow
