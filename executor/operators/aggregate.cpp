#include <algorithm>
#include <atomic>
#include <utility>

#include "executor/aggregation/groups.h"
#include "executor/operators/operators.h"
#include "executor/ordered_stream.h"
#include "executor/spill/hash_partitions.h"

namespace winnow {
namespace {

/// 64^4 partitions are more than any input needs, so what is still too large then is one group.
constexpr uint32_t kMostAggregateLevels = 4;

/// An aggregate with its expressions resolved, and the input that they are resolved to.
struct Aggregation {
  PlanNode node;
  std::vector<Type> input_types;

  const plan::Aggregate& plan() const { return *node.as<plan::Aggregate>(); }
};

/// Each thread groups its own morsels, and their groups are then joined. Where an aggregate lists
/// its inputs, one thread takes all the rows in order.
///
/// When the groups take too much memory they stay as they are, and all later rows are dealt to disk
/// by their keys. Each partition then gets an aggregate of its own, which starts with its share of
/// those groups. So no running value has to be written, and each sees its rows in order.
class HashAggregate final : public Source, private Sink {
 public:
  HashAggregate(std::shared_ptr<const Aggregation> aggregation, Pipeline input, uint32_t level,
                const ExecutionContext& context)
      : aggregation_(std::move(aggregation)),
        input_(std::move(input)),
        level_(level),
        context_(context),
        lanes_(context.pool.parallelism()),
        holdings_(context.spill, lanes_.size()),
        later_rows_(aggregation_->input_types, context) {}

  Work start() override {
    Groups& all = groups_of(0);
    consume_input();
    if (is_full_) {
      return kOneMorsel;
    }
    for (std::optional<Groups>& lane : std::span(lanes_).subspan(1)) {
      if (lane) {
        all.merge(*lane);
        lane.reset();
      }
    }
    all.accumulate_held_inputs();
    return work_in_batches(all.size(), context_);
  }

  MorselReader open(size_t morsel) override {
    if (is_full_) {
      return read_partitions();
    }
    const Groups& all = *lanes_.front();
    return read_once(all.results(rows_of_batch(morsel, all.size(), context_)));
  }

 private:
  void consume_input() {
    if (std::ranges::none_of(aggregation_->plan().calls,
                             [](const auto& call) { return call.function->is_order_sensitive; })) {
      return std::exchange(input_, {}).run(*this, context_);
    }
    OrderedStream stream(std::move(input_), context_, OrderedStream::Appetite::kAll);
    while (const std::optional<Batch> batch = stream.next()) {
      consume(*batch, {});
    }
  }

  void consume(const Batch& batch, const Origin& origin) override {
    Groups& groups = groups_of(origin.lane);
    if (!is_full_) {
      make_way(groups, origin.lane);
    }
    if (!is_full_) {
      return groups.add(batch);
    }
    const Selection rows = select_all(batch.row_count);
    later_rows_.add(batch, rows, HashPartitions::choose(groups.evaluate_keys(batch), rows, level_),
                    origin.lane);
  }

  void make_way(Groups& groups, size_t lane) {
    const size_t input_bytes = groups.held_input_bytes();
    if (!holdings_.is_too_much(lane, groups.bytes() + input_bytes)) {
      return;
    }
    if (input_bytes < groups.bytes() && groups.size() > 1 && level_ < kMostAggregateLevels) {
      is_full_ = true;
    } else {
      groups.spill_held_inputs();
      holdings_.note(lane, groups.bytes());
    }
  }

  MorselReader read_partitions() {
    context_.pool.parallel_for(lanes_.size(),
                               [this](size_t lane, size_t) { groups_of(lane).deal(level_); });
    auto make_next = [this, partitions = later_rows_.finish(),
                      next = size_t{0}]() mutable -> std::optional<Pipeline> {
      if (next == partitions.size()) {
        lanes_.clear();
        return std::nullopt;
      }
      const size_t partition = next++;
      return aggregate_partition(partition, partitions[partition]);
    };
    return read_in_turn(std::move(make_next), context_);
  }

  Pipeline aggregate_partition(size_t partition, const SpilledRows& rows) const {
    auto own =
        std::make_unique<HashAggregate>(aggregation_, rows.read(context_), level_ + 1, context_);
    for (const std::optional<Groups>& lane : lanes_) {
      if (lane->has_groups_in(partition)) {
        own->groups_of(0).merge(*lane, partition);
      }
    }
    return rows.row_count() > 0 || own->lanes_.front() ? Pipeline(std::move(own)) : Pipeline();
  }

  Groups& groups_of(size_t lane) {
    return lanes_[lane] ? *lanes_[lane] : lanes_[lane].emplace(aggregation_->plan(), context_);
  }

  std::shared_ptr<const Aggregation> aggregation_;
  Pipeline input_;
  uint32_t level_;
  const ExecutionContext& context_;
  std::vector<std::optional<Groups>> lanes_;
  Holdings holdings_;
  std::atomic<bool> is_full_ = false;
  HashPartitions later_rows_;
};

}  // namespace

Pipeline make_aggregate(const plan::Aggregate& aggregate, Input input,
                        const ExecutionContext& context) {
  const std::vector<Variable> columns = input.columns;
  Widening widened(std::move(input));
  PlanNode node(aggregate);
  node.for_each_expression(
      [&](ExpressionPointer& expression) { expression = resolve_columns(expression, columns); });

  // The keys of a row that spills are computed again, and must come out the same.
  for (size_t index = 0; index < aggregate.keys.size(); ++index) {
    if (const ExpressionPointer& key = aggregate.keys[index].expression; key->is_volatile) {
      node.as<plan::Aggregate>()->keys[index].expression =
          make_column({static_cast<uint32_t>(widened.add(key)), key->type, {}});
    }
  }
  auto aggregation = std::make_shared<Aggregation>(Aggregation{std::move(node), widened.types()});
  return Pipeline(std::make_unique<HashAggregate>(std::move(aggregation),
                                                  widened.take_pipeline(context), 0, context));
}

}  // namespace winnow
