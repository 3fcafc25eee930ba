#include <algorithm>

#include "executor/operators/group_table.h"
#include "executor/operators/operators.h"
#include "functions/expression/evaluator.h"

namespace winnow {
namespace {

/// A batch's group numbers as a column, so that they can be part of a key.
Vector to_column(std::span<const uint32_t> groups) {
  Vector column = Vector::flat(kBigInt, groups.size());
  std::ranges::copy(groups, column.mutable_values<int64_t>());
  return column;
}

/// Calls `visit` with each batch's worth of `rows`.
template <typename Visitor>
void for_each_batch(const Batch& rows, const ExecutionContext& context, Visitor visit) {
  for (size_t first = 0; first < rows.row_count; first += kBatchRows) {
    context.check_interruption();
    visit(rows.slice(first, std::min(kBatchRows, rows.row_count - first)), first);
  }
}

/// The groups that one thread has met, and their running values.
///
/// A DISTINCT aggregate collects its pairs of group and arguments in a table of their own, and its
/// accumulator sees them only at the end, once those of all threads have been joined.
class Groups {
 public:
  /// The expressions of `plan` are resolved to positions in the input.
  Groups(const plan::Aggregate& plan, const ExecutionContext& context)
      : plan_(plan),
        context_(context),
        table_(key_types(plan), context.memory),
        memory_(context.memory) {
    for (const plan::AggregateCall& call : plan.calls) {
      Aggregate& aggregate = aggregates_.emplace_back();
      std::vector<Type> types(call.arguments.size());
      std::ranges::transform(call.arguments, types.begin(), &Expression::type);
      aggregate.accumulator =
          call.function->make_accumulator({types, call.variable.type, false, context.functions});
      if (call.distinct) {
        types.push_back(kBigInt);
        aggregate.pairs.emplace(types, context.memory);
      }
    }
    make_room();
  }

  size_t size() const { return table_.size(); }

  void add(const Batch& batch) {
    const Selection all_rows = select_all(batch.row_count);
    std::vector<Vector> keys;
    keys.reserve(plan_.keys.size());
    for (const plan::Computed& key : plan_.keys) {
      keys.push_back(evaluate(*key.expression, batch, all_rows, context_.functions));
    }
    std::vector<uint32_t> groups(batch.row_count);
    table_.find_or_add(keys, all_rows, groups);
    make_room();

    for (size_t index = 0; index < aggregates_.size(); ++index) {
      const plan::AggregateCall& call = plan_.calls[index];
      Selection rows = all_rows;
      if (call.filter) {
        keep_matching(*call.filter, batch, rows, context_.functions);
      }
      std::vector<Vector> arguments =
          evaluate_each(call.arguments, batch, rows, context_.functions);
      if (call.distinct) {
        add_pairs(*aggregates_[index].pairs, std::move(arguments), rows, groups);
      } else {
        aggregates_[index].accumulator->add(arguments, rows, groups);
      }
    }
  }

  void merge(const Groups& other) {
    std::vector<uint32_t> own_groups(other.size());
    for_each_batch(other.table_.keys(), context_, [&](const Batch& keys, size_t first) {
      table_.find_or_add(keys.columns, select_all(keys.row_count),
                         std::span(own_groups).subspan(first, keys.row_count));
    });
    make_room();

    for (size_t index = 0; index < aggregates_.size(); ++index) {
      const Aggregate& theirs = other.aggregates_[index];
      if (!theirs.pairs) {
        aggregates_[index].accumulator->merge(*theirs.accumulator, select_all(other.size()),
                                              own_groups);
        continue;
      }
      for_each_pairs(*theirs.pairs, [&](std::vector<Vector> arguments, Rows rows, auto& groups) {
        std::ranges::transform(groups, groups.begin(),
                               [&](uint32_t group) { return own_groups[group]; });
        add_pairs(*aggregates_[index].pairs, std::move(arguments), rows, groups);
      });
    }
  }

  void accumulate_pairs() {
    for (Aggregate& aggregate : aggregates_) {
      if (aggregate.pairs) {
        for_each_pairs(*aggregate.pairs,
                       [&](const std::vector<Vector>& arguments, Rows rows, auto& groups) {
                         aggregate.accumulator->add(arguments, rows, groups);
                       });
        aggregate.pairs.reset();
      }
    }
  }

  Batch results(Rows groups) const {
    Batch batch = table_.keys().take(groups);
    for (size_t index = 0; index < aggregates_.size(); ++index) {
      batch.columns.push_back(aggregates_[index].accumulator->finish(groups));
    }
    return batch;
  }

 private:
  struct Aggregate {
    std::unique_ptr<Accumulator> accumulator;
    std::optional<GroupTable> pairs;
  };

  static std::vector<Type> key_types(const plan::Aggregate& plan) {
    std::vector<Type> types;
    types.reserve(plan.keys.size());
    for (const plan::Computed& key : plan.keys) {
      types.push_back(key.variable.type);
    }
    return types;
  }

  static void add_pairs(GroupTable& pairs, std::vector<Vector> arguments, Rows rows,
                        std::span<const uint32_t> groups) {
    arguments.push_back(to_column(groups));
    std::vector<uint32_t> pair_numbers(groups.size());
    pairs.find_or_add(arguments, rows, pair_numbers);
  }

  template <typename Visitor>
  void for_each_pairs(const GroupTable& pairs, Visitor visit) const {
    for_each_batch(pairs.keys(), context_, [&](Batch batch, size_t /*first*/) {
      const int64_t* numbers = batch.columns.back().reader<int64_t>().entries;
      std::vector<uint32_t> groups(numbers, numbers + batch.row_count);
      batch.columns.pop_back();
      visit(std::move(batch.columns), select_all(batch.row_count), groups);
    });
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
  GroupTable table_;
  std::vector<Aggregate> aggregates_;
  MemoryReservation memory_;
};

/// Each thread groups its own morsels, and their groups are then joined.
class HashAggregate final : public Source, private Sink {
 public:
  HashAggregate(plan::Aggregate aggregate, Input input, const ExecutionContext& context)
      : node_{std::move(aggregate), {}},
        input_(std::move(input.pipeline)),
        context_(context),
        lanes_(context.pool.parallelism()) {
    node_.for_each_expression([&](ExpressionPointer& expression) {
      expression = resolve_columns(expression, input.columns);
    });
  }

  Work start() override {
    input_.run(*this, context_);
    Groups& all = groups_of(0);
    for (std::optional<Groups>& lane : std::span(lanes_).subspan(1)) {
      if (lane) {
        all.merge(*lane);
        lane.reset();
      }
    }
    all.accumulate_pairs();
    return work_in_batches(all.size());
  }

  MorselReader open(size_t morsel) override {
    const Groups& all = *lanes_.front();
    return read_once(all.results(rows_of_batch(morsel, all.size())));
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

std::unique_ptr<Source> make_aggregate(const plan::Aggregate& aggregate, Input input,
                                       const ExecutionContext& context) {
  return std::make_unique<HashAggregate>(aggregate, std::move(input), context);
}

}  // namespace winnow
