#include "executor/rows/top_rows.h"

#include <algorithm>
#include <deque>

namespace winnow {
namespace {

/// With partitions every row is sorted at least once, and that is best done this many at a time.
constexpr size_t kBatchesBetweenSorts = 8;

Batch keep_top(const Batch& rows, const TopRows& wanted, const ExecutionContext& context) {
  RowOrder partitioning;
  for (const RowOrder::Key& key : std::span(wanted.order.keys()).first(wanted.partition_keys)) {
    partitioning.add_key(key);
  }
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
      wanted_.order.keep_before(batch, *cut_off_, rows);
    }
    store_.append(batch.columns, rows);
    if (store_.size() >= room_) {
      discard_all_but_top();
    }
  }

  Batch rows() const { return store_.view(); }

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
      cut_off_ = store_.view().slice(store_.size() - 1, 1);
      if (wanted_.on_cut_off) {
        wanted_.on_cut_off(*cut_off_);
      }
    }
  }

  std::span<const Type> types_;
  const TopRows& wanted_;
  const ExecutionContext& context_;
  RowStore store_;
  uint64_t room_;
  std::optional<Batch> cut_off_;  ///< One row, which any that is still of use precedes.
};

/// A last key numbers the rows as they arrive, so that which of several equal rows are kept does
/// not depend on which thread took which morsel.
class TopCollector final : public Sink {
 public:
  TopCollector(std::span<const Type> types, TopRows wanted, const ExecutionContext& context)
      : types_(types.begin(), types.end()), wanted_(std::move(wanted)), context_(context) {
    wanted_.order.add_key({types_.size(), kBigInt});
    types_.push_back(kBigInt);
    for (size_t lane = 0; lane < context.pool.parallelism(); ++lane) {
      lanes_.emplace_back(types_, wanted_, context);
    }
  }

  void consume(const Batch& batch, const Origin& origin) override {
    Batch numbered = batch;
    auto* numbers = numbered.columns.emplace_back(Vector::flat(kBigInt, batch.row_count))
                        .mutable_values<int64_t>();
    std::iota(numbers, numbers + batch.row_count,
              static_cast<int64_t>((origin.morsel << 32) + origin.first_row));
    lanes_[origin.lane].add(numbered);
  }

  CollectedRows finish() {
    std::vector<Batch> pieces(lanes_.size());
    std::ranges::transform(lanes_, pieces.begin(), &Leaders::rows);
    CollectedRows top{keep_top(concatenate(pieces, types_, context_), wanted_, context_),
                      MemoryReservation(context_.memory)};
    top.batch.columns.pop_back();
    lanes_.clear();
    top.memory.resize(top.batch.flat_bytes());
    return top;
  }

 private:
  std::vector<Type> types_;
  TopRows wanted_;
  const ExecutionContext& context_;
  std::deque<Leaders> lanes_;
};

}  // namespace

CollectedRows collect_top_rows(const Pipeline& pipeline, std::span<const Type> types,
                               TopRows wanted, const ExecutionContext& context) {
  TopCollector collector(types, std::move(wanted), context);
  pipeline.run(collector, context);
  return collector.finish();
}

}  // namespace winnow
