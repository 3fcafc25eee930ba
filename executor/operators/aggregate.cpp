#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "executor/operators/operators.h"
#include "executor/ordered_stream.h"
#include "executor/rows/group_table.h"
#include "executor/rows/row_order.h"
#include "functions/expression/evaluator.h"
#include "planner/binder/coercion.h"

namespace winnow {
namespace {

/// The inputs of an aggregate with DISTINCT or ORDER BY. Its accumulator sees them only at the end,
/// once those of all threads are together. A row is the arguments, any other sort keys, and then,
/// if there may be several, its group.
class HeldInputs {
 public:
  HeldInputs(const plan::AggregateCall& call, bool has_groups, const ExecutionContext& context)
      : expressions_(call.arguments),
        argument_count_(call.arguments.size()),
        has_groups_(has_groups),
        context_(context) {
    for (const plan::SortKey& key : call.order_by) {
      const auto found = std::ranges::find_if(expressions_, [&](const ExpressionPointer& each) {
        return same_expression(*each, *key.expression);
      });
      order_.add_key({static_cast<size_t>(found - expressions_.begin()), key.expression->type,
                      key.descending, key.nulls_first});
      if (found == expressions_.end()) {
        expressions_.push_back(key.expression);
      }
    }
    std::vector<Type> types = types_of(expressions_);
    types.resize(types.size() + (has_groups ? 1 : 0), kBigInt);
    if (call.distinct) {
      distinct_.emplace(types, context.memory);
    } else {
      all_.emplace(types, context.memory);
    }
  }

  void add(const Batch& batch, Rows rows, std::span<const uint32_t> groups) {
    hold(evaluate_each(expressions_, batch, rows, context_.functions), rows, groups);
  }

  /// `own_groups` has, for each of the other's groups, its number here.
  void merge(const HeldInputs& other, std::span<const uint32_t> own_groups) {
    for_each_slice(other.rows(), context_, [&](Batch slice, size_t /*first*/) {
      std::vector<uint32_t> groups = take_groups(slice);
      std::ranges::transform(groups, groups.begin(),
                             [&](uint32_t group) { return own_groups[group]; });
      hold(std::move(slice.columns), select_all(slice.row_count), groups);
    });
  }

  template <typename AfterBatch>
  void give_to(Accumulator& accumulator, AfterBatch after_batch) const {
    const Batch all = rows();
    const std::vector<uint32_t> sorted =
        order_.keys().empty() ? Selection() : order_.sort(all, context_);
    for_each_slice(all, context_, [&](Batch slice, size_t first) {
      slice = sorted.empty() ? slice : all.take(Rows(sorted).subspan(first, slice.row_count));
      const std::vector<uint32_t> groups = take_groups(slice);
      accumulator.add(std::span(slice.columns).first(argument_count_), select_all(slice.row_count),
                      groups);
      after_batch();
    });
  }

 private:
  Batch rows() const { return distinct_ ? distinct_->keys() : all_->view(); }

  void hold(std::vector<Vector> columns, Rows rows, std::span<const uint32_t> groups) {
    if (has_groups_) {
      std::ranges::copy(
          groups,
          columns.emplace_back(Vector::flat(kBigInt, groups.size())).mutable_values<int64_t>());
    }
    if (distinct_) {
      std::vector<uint32_t> unused(groups.size());
      distinct_->find_or_add(columns, rows, unused);
    } else {
      all_->append(columns, rows);
    }
  }

  std::vector<uint32_t> take_groups(Batch& held) const {
    std::vector<uint32_t> groups(held.row_count);
    if (has_groups_) {
      std::copy_n(held.columns.back().reader<int64_t>().entries, groups.size(), groups.begin());
      held.columns.pop_back();
    }
    return groups;
  }

  Expressions expressions_;
  size_t argument_count_;
  bool has_groups_;
  const ExecutionContext& context_;
  RowOrder order_;
  std::optional<GroupTable> distinct_;
  std::optional<RowStore> all_;
};

/// The groups that one thread has met, and their running values.
class Groups {
 public:
  /// The expressions of `plan` are resolved to positions in the input.
  Groups(const plan::Aggregate& plan, const ExecutionContext& context)
      : plan_(plan),
        context_(context),
        keys_(key_expressions(plan)),
        table_(types_of(keys_), context.memory),
        memory_(context.memory) {
    for (const plan::AggregateCall& call : plan.calls) {
      Aggregate& aggregate = aggregates_.emplace_back();
      aggregate.accumulator = call.function->make_accumulator(
          {types_of(call.arguments), call.variable.type, call.descending, context.functions});
      if (call.distinct || !call.order_by.empty()) {
        aggregate.held.emplace(call, !keys_.empty(), context);
      }
    }
    make_room();
  }

  size_t size() const { return table_.size(); }

  void add(const Batch& batch) {
    const Selection all_rows = select_all(batch.row_count);
    std::vector<uint32_t> groups(batch.row_count);
    table_.find_or_add(evaluate_each(keys_, batch, all_rows, context_.functions), all_rows, groups);
    make_room();

    for (size_t index = 0; index < aggregates_.size(); ++index) {
      const plan::AggregateCall& call = plan_.calls[index];
      Selection passing;
      if (call.filter) {
        passing = all_rows;
        keep_matching(*call.filter, batch, passing, context_.functions);
      }
      const Rows rows = call.filter ? passing : all_rows;
      if (auto& [accumulator, held] = aggregates_[index]; held) {
        held->add(batch, rows, groups);
      } else {
        accumulator->add(evaluate_each(call.arguments, batch, rows, context_.functions), rows,
                         groups);
      }
    }
  }

  void merge(const Groups& other) {
    std::vector<uint32_t> own_groups(other.size());
    for_each_slice(other.table_.keys(), context_, [&](const Batch& keys, size_t first) {
      const std::span<uint32_t> own = std::span(own_groups).subspan(first, keys.row_count);
      Selection theirs = select_all(keys.row_count);
      table_.find_or_add(keys.columns, theirs, own);
      make_room();
      std::iota(theirs.begin(), theirs.end(), static_cast<uint32_t>(first));
      for (size_t index = 0; index < aggregates_.size(); ++index) {
        if (auto& [accumulator, held] = aggregates_[index]; !held) {
          accumulator->merge(*other.aggregates_[index].accumulator, theirs, own);
        }
      }
    });

    for (size_t index = 0; index < aggregates_.size(); ++index) {
      if (std::optional<HeldInputs>& held = aggregates_[index].held) {
        held->merge(*other.aggregates_[index].held, own_groups);
      }
    }
  }

  void accumulate_held_inputs() {
    for (auto& [accumulator, held] : aggregates_) {
      if (held) {
        held->give_to(*accumulator, [this] { make_room(); });
        held.reset();
      }
    }
    make_room();
  }

  Batch results(Rows groups) const {
    Batch batch = table_.keys().slice(groups.front(), groups.size());
    for (const Aggregate& aggregate : aggregates_) {
      batch.columns.push_back(aggregate.accumulator->finish(groups));
    }
    return batch;
  }

 private:
  struct Aggregate {
    std::unique_ptr<Accumulator> accumulator;
    std::optional<HeldInputs> held;
  };

  static Expressions key_expressions(const plan::Aggregate& plan) {
    Expressions keys(plan.keys.size());
    std::ranges::transform(plan.keys, keys.begin(), &plan::Computed::expression);
    return keys;
  }

  void make_room() {
    size_t bytes = 0;
    for (const Aggregate& aggregate : aggregates_) {
      aggregate.accumulator->resize(size());
      bytes += aggregate.accumulator->allocated_bytes();
    }
    memory_.resize(bytes);
  }

  const plan::Aggregate& plan_;
  const ExecutionContext& context_;
  Expressions keys_;
  GroupTable table_;
  std::deque<Aggregate> aggregates_;
  MemoryReservation memory_;
};

/// Each thread groups its own morsels, and their groups are then joined. Where an aggregate lists
/// its inputs, one thread takes all the rows in order.
class HashAggregate final : public Source, private Sink {
 public:
  HashAggregate(const plan::Aggregate& aggregate, Input input, const ExecutionContext& context)
      : node_(aggregate),
        input_(std::move(input.pipeline)),
        context_(context),
        lanes_(context.pool.parallelism()) {
    node_.for_each_expression([&](ExpressionPointer& expression) {
      expression = resolve_columns(expression, input.columns);
    });
  }

  Work start() override {
    Groups& all = groups_of(0);
    if (std::ranges::any_of(node_.as<plan::Aggregate>()->calls,
                            [](const auto& call) { return call.function->is_order_sensitive; })) {
      OrderedStream stream(std::move(input_), context_, OrderedStream::Appetite::kAll);
      while (const std::optional<Batch> batch = stream.next()) {
        all.add(*batch);
      }
    } else {
      std::exchange(input_, {}).run(*this, context_);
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
    const Groups& all = *lanes_.front();
    return read_once(all.results(rows_of_batch(morsel, all.size(), context_)));
  }

 private:
  void consume(const Batch& batch, const Origin& origin) override {
    groups_of(origin.lane).add(batch);
  }

  Groups& groups_of(size_t lane) {
    return lanes_[lane] ? *lanes_[lane]
                        : lanes_[lane].emplace(*node_.as<plan::Aggregate>(), context_);
  }

  PlanNode node_;
  Pipeline input_;
  const ExecutionContext& context_;
  std::vector<std::optional<Groups>> lanes_;
};

}  // namespace

Pipeline make_aggregate(const plan::Aggregate& aggregate, Input input,
                        const ExecutionContext& context) {
  return Pipeline(std::make_unique<HashAggregate>(aggregate, std::move(input), context));
}

}  // namespace winnow
