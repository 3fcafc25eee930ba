#include <algorithm>
#include <utility>

#include "executor/operators/operators.h"
#include "executor/ordered_stream.h"
#include "executor/rows/group_table.h"

namespace winnow {
namespace {

/// Runs a round only when its rows are asked for, so a LIMIT can end a recursion that would not.
class Rounds {
 public:
  Rounds(const plan::Recursion& recursion, Pipeline first_round,
         std::function<Pipeline(Batch)> make_round, const ExecutionContext& context)
      : types_(types_of(recursion.columns)),
        make_round_(std::move(make_round)),
        context_(context),
        last_round_(types_, context.memory),
        this_round_(types_, context.memory) {
    stream_.emplace(std::move(first_round), context, OrderedStream::Appetite::kAll);
    if (recursion.distinct) {
      seen_.emplace(types_, context.memory);
    }
  }

  std::optional<Batch> next() {
    while (true) {
      if (const std::optional<Batch> batch = stream_->next()) {
        if (const Selection rows = find_new(*batch); !rows.empty()) {
          this_round_.append(batch->columns, rows);
          return batch->take(rows);
        }
      } else if (this_round_.size() == 0) {
        return std::nullopt;
      } else {
        stream_.reset();
        last_round_ = std::exchange(this_round_, RowStore(types_, context_.memory));
        stream_.emplace(make_round_(last_round_.view()), context_, OrderedStream::Appetite::kAll);
      }
    }
  }

 private:
  Selection find_new(const Batch& batch) {
    Selection rows = select_all(batch.row_count);
    if (seen_) {
      std::vector<uint32_t> groups(batch.row_count);
      seen_->find_or_add(batch.columns, rows, groups);
      const size_t known = std::exchange(seen_count_, seen_->size());
      std::vector<bool> is_given(seen_count_ - known);
      std::erase_if(rows, [&](uint32_t row) {
        const bool is_repeat = groups[row] < known || is_given[groups[row] - known];
        if (!is_repeat) {
          is_given[groups[row] - known] = true;
        }
        return is_repeat;
      });
    }
    return rows;
  }

  std::vector<Type> types_;
  std::function<Pipeline(Batch)> make_round_;
  const ExecutionContext& context_;
  std::optional<GroupTable> seen_;
  size_t seen_count_ = 0;
  RowStore last_round_;
  RowStore this_round_;
  std::optional<OrderedStream> stream_;
};

}  // namespace

Pipeline make_recursion(const plan::Recursion& recursion, Pipeline first_round,
                        std::function<Pipeline(Batch last_round)> make_round,
                        const ExecutionContext& context) {
  auto rounds =
      std::make_shared<Rounds>(recursion, std::move(first_round), std::move(make_round), context);
  return make_serial([rounds] { return rounds->next(); });
}

}  // namespace winnow
