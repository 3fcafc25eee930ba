#include "executor/rows/collection.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "executor/spill/spill_space.h"

namespace winnow {
namespace {

/// Each thread keeps the morsels that it ran, and notes where each is.
class Collector final : public Sink {
 public:
  Collector(std::span<const Type> types, const Overflow& overflow, const ExecutionContext& context)
      : types_(types),
        overflow_(overflow),
        context_(context),
        lanes_(context.pool.parallelism()),
        holdings_(context.spill, lanes_.size()) {}

  void consume(const Batch& batch, const Origin& origin) override {
    Lane& lane = lanes_[origin.lane];
    if (!lane.rows) {
      lane.rows.emplace(types_, context_.memory);
    }
    if (origin.first_row == 0 || lane.stretches.empty()) {
      lane.stretches.push_back({origin.first_number(), lane.rows->size(), 0});
    }
    lane.stretches.back().row_count += batch.row_count;
    lane.rows->append(batch.columns, select_all(batch.row_count));

    if (overflow_ && holdings_.is_too_much(origin.lane, lane.rows->working_bytes())) {
      give_up(origin.lane);
    }
  }

  std::optional<CollectedRows> finish() {
    if (has_overflowed_) {
      context_.pool.parallel_for(lanes_.size(), [this](size_t lane, size_t) { give_up(lane); });
      return std::nullopt;
    }
    std::erase_if(lanes_, [](const Lane& lane) { return !lane.rows; });
    CollectedRows all{lanes_.size() == 1 ? lanes_.front().rows->view() : interleave(),
                      MemoryReservation(context_.memory)};
    lanes_.clear();
    all.memory.resize(all.batch.flat_bytes());
    return all;
  }

 private:
  /// Rows of a lane that follow one another in the pipeline too.
  struct Stretch {
    int64_t first_number;
    size_t first_row;
    size_t row_count;
  };

  struct Lane {
    std::optional<RowStore> rows;
    std::vector<Stretch> stretches;
  };

  void give_up(size_t lane) {
    holdings_.note(lane, 0);
    if (const Lane held = std::exchange(lanes_[lane], {}); held.rows) {
      Batch rows = held.rows->view();
      auto* numbers = rows.columns.emplace_back(Vector::flat(kBigInt, rows.row_count))
                          .mutable_values<int64_t>();
      for (const auto& [first_number, first_row, row_count] : held.stretches) {
        std::iota(numbers + first_row, numbers + first_row + row_count, first_number);
      }
      has_overflowed_ = true;
      overflow_(rows, lane);
    }
  }

  Batch interleave() const {
    std::map<int64_t, Batch> by_number;
    for (const Lane& lane : lanes_) {
      const Batch rows = lane.rows->view();
      for (const auto& [first_number, first_row, row_count] : lane.stretches) {
        by_number[first_number] = rows.slice(first_row, row_count);
      }
    }
    std::vector<Batch> pieces;
    pieces.reserve(by_number.size());
    for (auto& [number, piece] : by_number) {
      pieces.push_back(std::move(piece));
    }
    return concatenate(pieces, types_, context_);
  }

  std::span<const Type> types_;
  const Overflow& overflow_;
  const ExecutionContext& context_;
  std::vector<Lane> lanes_;
  Holdings holdings_;
  std::atomic<bool> has_overflowed_ = false;
};

}  // namespace

std::optional<CollectedRows> collect_rows(const Pipeline& pipeline, std::span<const Type> types,
                                          const Overflow& overflow,
                                          const ExecutionContext& context) {
  Collector collector(types, overflow, context);
  pipeline.run(collector, context);
  return collector.finish();
}

}  // namespace winnow
