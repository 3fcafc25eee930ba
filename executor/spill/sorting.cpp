#include "executor/spill/sorting.h"

#include <functional>

#include "executor/spill/sorted_runs.h"

namespace winnow {

SortedRows sort_rows(const Pipeline& pipeline, const std::vector<Type>& types,
                     const RowOrder& order, const ExecutionContext& context) {
  SortedRuns runs(order, types, context);
  SortedRows rows{collect_rows(pipeline, types, std::bind_front(&SortedRuns::add, &runs), context)};
  if (!rows.held) {
    return {.spilled = runs.merge()};
  }
  rows.positions = order.sort(rows.held->batch, context);
  rows.held->memory.grow(rows.positions.size() * sizeof(uint32_t));
  return rows;
}

SortedRows sort_top_rows(const Pipeline& pipeline, const std::vector<Type>& types,
                         const TopRows& wanted, const ExecutionContext& context) {
  SortedRuns runs(wanted.order, types, context);
  SortedRows rows{
      collect_top_rows(pipeline, types, wanted, std::bind_front(&SortedRuns::add, &runs), context)};
  if (!rows.held) {
    return {.spilled = runs.merge()};
  }
  rows.positions = select_all(rows.held->batch.row_count);
  return rows;
}

}  // namespace winnow
