#include "executor/aggregation/groups.h"

#include <algorithm>

#include "executor/spill/hash_partitions.h"
#include "functions/expression/evaluator.h"
#include "planner/binder/coercion.h"

namespace winnow {
namespace {

Expressions key_expressions(const plan::Aggregate& plan) {
  Expressions keys(plan.keys.size());
  std::ranges::transform(plan.keys, keys.begin(), &plan::Computed::expression);
  return keys;
}

}  // namespace

Groups::Groups(const plan::Aggregate& plan, const ExecutionContext& context)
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

size_t Groups::held_input_bytes() const {
  size_t bytes = 0;
  for (const Aggregate& aggregate : aggregates_) {
    bytes += aggregate.held ? aggregate.held->working_bytes() : 0;
  }
  return bytes;
}

std::vector<Vector> Groups::evaluate_keys(const Batch& batch) const {
  return evaluate_each(keys_, batch, select_all(batch.row_count), context_.functions);
}

void Groups::add(const Batch& batch) {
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
    if (Aggregate& aggregate = aggregates_[index]; aggregate.held) {
      aggregate.held->add(batch, rows, groups);
    } else {
      aggregate.accumulator->add(evaluate_each(call.arguments, batch, rows, context_.functions),
                                 rows, groups);
    }
  }
}

void Groups::spill_held_inputs() {
  for (Aggregate& aggregate : aggregates_) {
    if (aggregate.held) {
      aggregate.held->spill();
    }
  }
}

void Groups::merge(Groups& other) {
  const std::vector<uint32_t> own_groups = merge_values(other, select_all(other.size()));
  for (size_t index = 0; index < aggregates_.size(); ++index) {
    if (std::optional<HeldInputs>& held = aggregates_[index].held) {
      held->merge(*other.aggregates_[index].held, own_groups);
    }
  }
}

void Groups::deal(uint32_t level) {
  by_partition_.resize(HashPartitions::kCount);
  std::vector<HeldInputs::Place> places;
  for_each_slice(table_.keys(), context_, [&](const Batch& keys, size_t /*first*/) {
    for (const uint8_t partition :
         HashPartitions::choose(keys.columns, select_all(keys.row_count), level)) {
      Selection& groups = by_partition_[partition];
      groups.push_back(static_cast<uint32_t>(places.size()));
      places.push_back({static_cast<uint32_t>(groups.size() - 1), partition});
    }
  });
  for (Aggregate& aggregate : aggregates_) {
    if (aggregate.held) {
      aggregate.dealt = aggregate.held->deal(places);
    }
  }
  make_room();
}

void Groups::merge(const Groups& other, size_t partition) {
  const std::vector<uint32_t> own_groups = merge_values(other, other.by_partition_[partition]);
  for (size_t index = 0; index < aggregates_.size(); ++index) {
    if (std::optional<HeldInputs>& held = aggregates_[index].held) {
      held->add(other.aggregates_[index].dealt[partition], own_groups);
    }
  }
}

std::vector<uint32_t> Groups::merge_values(const Groups& other, Rows groups) {
  const Batch all_keys = other.table_.keys();
  std::vector<uint32_t> own_groups(groups.size());
  for_each_slice(groups, context_, [&](Rows theirs) {
    const std::span own =
        std::span(own_groups).subspan(theirs.data() - groups.data(), theirs.size());
    table_.find_or_add(all_keys.take(theirs).columns, select_all(theirs.size()), own);
    make_room();
    for (size_t index = 0; index < aggregates_.size(); ++index) {
      if (Aggregate& aggregate = aggregates_[index]; !aggregate.held) {
        aggregate.accumulator->merge(*other.aggregates_[index].accumulator, theirs, own);
      }
    }
  });
  return own_groups;
}

void Groups::accumulate_held_inputs() {
  for (Aggregate& aggregate : aggregates_) {
    if (aggregate.held) {
      aggregate.held->give_to([&](auto arguments, Rows rows, auto groups) {
        aggregate.accumulator->add(arguments, rows, groups);
        make_room();
      });
    }
  }
  make_room();
}

Batch Groups::results(Rows groups) const {
  Batch batch = table_.keys().slice(groups.front(), groups.size());
  for (const Aggregate& aggregate : aggregates_) {
    batch.columns.push_back(aggregate.accumulator->finish(groups));
  }
  return batch;
}

void Groups::make_room() {
  size_t bytes = by_partition_.empty() ? 0 : size() * sizeof(uint32_t);
  for (const Aggregate& aggregate : aggregates_) {
    aggregate.accumulator->resize(size());
    bytes += aggregate.accumulator->allocated_bytes();
  }
  memory_.resize(bytes);
}

}  // namespace winnow
