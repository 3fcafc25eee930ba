#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// Of equal values the first is kept.
template <bool Greatest>
Vector extreme(const Call& call) {
  Vector result = Vector::flat(call.result_type, call.size);
  std::vector<Selection> winners(call.arguments.size());
  with_physical(call.result_type, [&]<typename T>() {
    for (const uint32_t row : call.rows) {
      const T* best = nullptr;
      size_t winner = 0;
      for (size_t index = 0; index < call.arguments.size(); ++index) {
        const VectorReader<T> values = call.arguments[index].reader<T>();
        if (!values.is_null(row) &&
            (!best || (Greatest ? is_less(*best, values[row]) : is_less(values[row], *best)))) {
          best = &values[row];
          winner = index;
        }
      }
      winners[winner].push_back(row);
    }
  });
  for (size_t index = 0; index < winners.size(); ++index) {
    result.copy_rows(call.arguments[index], winners[index]);
  }
  return result;
}

template <bool Nulls>
int64_t count_nulls(Cells values) {
  int64_t count = 0;
  for (size_t index = 0; index < values.size(); ++index) {
    count += values[index].is_null() == Nulls ? 1 : 0;
  }
  return count;
}

}  // namespace

void add_conditionals(FunctionList& table) {
  table.begin_topic("Comparison");
  table.define("greatest", "The greatest that is not NULL.")
      .scalar({kAnyElement}, kAnyElement, extreme<true>)
      .as_variadic();
  table.define("least", "The least that is not NULL.")
      .scalar({kAnyElement}, kAnyElement, extreme<false>)
      .as_variadic();
  table.define("num_nulls", "How many are NULL.")
      .scalar({kAnyType}, kInteger, vectorize<count_nulls<true>>)
      .as_variadic();
  table.define("num_nonnulls", "How many are not NULL.")
      .scalar({kAnyType}, kInteger, vectorize<count_nulls<false>>)
      .as_variadic();
}

}  // namespace winnow
