#include "core/error.h"
#include "functions/set/generate.h"
#include "functions/time/time_arithmetic.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// `advance` gives the value after one, or nothing if its type has none.
template <typename T, typename Advance>
NextRow series(T first, T last, int direction, Advance advance) {
  if (direction == 0) {
    throw Error(sqlstate::kInvalidParameterValue, "step size cannot equal zero");
  }
  return [=, next = std::optional(first)](std::span<VectorBuilder> columns) mutable {
    if (!next || three_way(*next, last) == direction) {
      return false;
    }
    columns[0].append(*next);
    next = advance(*next);
    return true;
  };
}

NextRow integer_series(int64_t first, int64_t last, Omissible<int64_t> given_step) {
  const int64_t step = given_step.value_or(1);
  return series(first, last, three_way<int64_t>(step, 0), [step](int64_t value) {
    return __builtin_add_overflow(value, step, &value) ? std::nullopt : std::optional(value);
  });
}

NextRow numeric_series(Decimal first, Decimal last, Omissible<Decimal> given_step) {
  const Decimal step = given_step.value_or(Decimal{1, 0});
  return series(first, last, three_way(step, Decimal{}), [step](const Decimal& value) {
    const Decimal next = value + step;
    // The sum is rounded, so the series would stand still for ever.
    if (is_equal(next, value)) {
      throw Error(sqlstate::kNumericValueOutOfRange,
                  "step size is too small for the digits of a numeric");
    }
    return next;
  });
}

template <bool HasZone>
NextRow time_series(const FunctionContext& context, int64_t first, int64_t last, Composite bytes) {
  const Interval step = Interval::decode(bytes);
  return series(first, last, three_way<Int128>(step.total_micros(), 0),
                [step, zone = ZoneConverter(HasZone ? context.time_zone : TimeZone())](
                    int64_t time) mutable { return add_interval(time, step, 1, zone); });
}

}  // namespace

void add_series(FunctionList& table) {
  table.begin_topic("Series");
  table.define("generate_series", "A row for each step from the first up to the second.");
  for (const Type type : {kInteger, kBigInt}) {
    table.row_set({type, type, type}, type, generate<integer_series>).with_omissible(1);
  }
  table.row_set({kNumeric, kNumeric, kNumeric}, kNumeric, generate<numeric_series>)
      .with_omissible(1)
      .row_set({kTimestamp, kTimestamp, kInterval}, kTimestamp, generate<time_series<false>>)
      .row_set({kTimestampTz, kTimestampTz, kInterval}, kTimestampTz, generate<time_series<true>>);
}

}  // namespace winnow
