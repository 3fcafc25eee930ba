#include "executor/rows/top_rows.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <utility>

#include "executor/spill/spill_space.h"

namespace winnow {
namespace {

/// With partitions every row is sorted at least once, and that is best done this many at a time.
constexpr size_t kBatchesBetweenSorts = 8;

Batch keep_top(const Batch& rows, const TopRows& wanted, const ExecutionContext& context) {
  const RowOrder partitioning = wanted.order.prefix(wanted.partition_keys);
  const std::vector<uint32_t> sorted = wanted.order.sort(rows, context);
  std::vector<uint32_t> kept;
  for (size_t index = 0; index < sorted.size(); ++index) {
    if (index < wanted.count ||
        partitioning.compare(rows, sorted[index - wanted.count], rows, sorted[index]) != 0) {
      kept.push_back(sorted[index]);
    }
  }
  return rows.take(kept);
}

/// The best rows that one thread has met.
class Leaders {
 public:
  Leaders(std::span<const Type> types, const TopRows& wanted, const ExecutionContext& context)
      : types_(types),
        wanted_(wanted),
        context_(context),
        store_(types, context.memory),
        room_(std::max(wanted.count, least_room())) {}

  void add(const Batch& batch) {
    Selection rows = select_all(batch.row_count);
    if (cut_off_) {
      wanted_.order.keep_before(batch, cut_off_->view(), rows);
    }
    store_.append(batch.columns, rows);
    if (store_.size() >= room_) {
      discard_all_but_top();
    }
  }

  const RowStore& rows() const { return store_; }
  /// The cut-off still holds afterwards.
  RowStore take_rows() { return std::exchange(store_, RowStore(types_, context_.memory)); }

 private:
  uint64_t least_room() const {
    return wanted_.partition_keys > 0 ? kBatchesBetweenSorts * context_.batch_rows : 1;
  }

  void discard_all_but_top() {
    const Batch top = keep_top(store_.view(), wanted_, context_);
    RowStore kept(types_, context_.memory);
    kept.append(top.columns, select_all(top.row_count));
    store_ = std::move(kept);
    // Where that freed little, doing it again soon would not pay.
    room_ = std::max((wanted_.partition_keys > 0 ? 4 : 2) * store_.size(), least_room());

    if (wanted_.partition_keys == 0 && store_.size() > 0) {
      cut_off_.emplace(types_, context_.memory);
      cut_off_->append(top.columns, std::array{static_cast<uint32_t>(top.row_count - 1)});
      if (wanted_.on_cut_off) {
        wanted_.on_cut_off(cut_off_->view());
      }
    }
  }

  std::span<const Type> types_;
  const TopRows& wanted_;
  const ExecutionContext& context_;
  RowStore store_;
  uint64_t room_;
  std::optional<RowStore> cut_off_;  ///< One row, which any that is still of use precedes.
};

/// A last key numbers the rows as they arrive, so that which of several equal rows are kept does
/// not depend on which thread took which morsel.
class TopCollector final : public Sink {
 public:
  TopCollector(std::span<const Type> types, TopRows wanted, const Overflow& overflow,
               const ExecutionContext& context)
      : types_(types.begin(), types.end()),
        wanted_(std::move(wanted)),
        overflow_(overflow),
        context_(context),
        holdings_(context.spill, context.pool.parallelism()) {
    wanted_.order.add_key({types_.size(), kBigInt});
    types_.push_back(kBigInt);
    for (size_t lane = 0; lane < context.pool.parallelism(); ++lane) {
      lanes_.emplace_back(types_, wanted_, context);
    }
  }

  void consume(const Batch& batch, const Origin& origin) override {
    if (wanted_.on_rows) {
      wanted_.on_rows(batch);
    }
    Batch numbered = batch;
    numbered.columns.push_back(count_from(origin.first_number(), batch.row_count));
    lanes_[origin.lane].add(numbered);
    if (holdings_.is_too_much(origin.lane, lanes_[origin.lane].rows().working_bytes())) {
      give_up(origin.lane);
    }
  }

  std::optional<CollectedRows> finish() {
    if (has_overflowed_) {
      context_.pool.parallel_for(lanes_.size(), [this](size_t lane, size_t) { give_up(lane); });
      return std::nullopt;
    }
    std::vector<Batch> pieces(lanes_.size());
    std::ranges::transform(lanes_, pieces.begin(),
                           [](const Leaders& lane) { return lane.rows().view(); });
    CollectedRows top{keep_top(concatenate(pieces, types_, context_), wanted_, context_),
                      MemoryReservation(context_.memory)};
    top.batch.columns.pop_back();
    lanes_.clear();
    top.memory.resize(top.batch.flat_bytes());
    return top;
  }

 private:
  void give_up(size_t lane) {
    holdings_.note(lane, 0);
    if (const RowStore rows = lanes_[lane].take_rows(); rows.size() > 0) {
      has_overflowed_ = true;
      overflow_(rows.view(), lane);
    }
  }

  std::vector<Type> types_;
  TopRows wanted_;
  const Overflow& overflow_;
  const ExecutionContext& context_;
  std::deque<Leaders> lanes_;
  Holdings holdings_;
  std::atomic<bool> has_overflowed_ = false;
};

}  // namespace

std::optional<CollectedRows> collect_top_rows(const Pipeline& pipeline, std::span<const Type> types,
                                              TopRows wanted, const Overflow& overflow,
                                              const ExecutionContext& context) {
  TopCollector collector(types, std::move(wanted), overflow, context);
  pipeline.run(collector, context);
  return collector.finish();
}

}  // namespace winnow
