#include "executor/aggregation/held_inputs.h"

#include <algorithm>
#include <utility>

#include "executor/operators/operators.h"
#include "executor/ordered_stream.h"
#include "executor/spill/hash_partitions.h"
#include "functions/expression/evaluator.h"
#include "planner/binder/coercion.h"
#include "planner/rewriting.h"

namespace winnow {

HeldInputs::HeldInputs(const plan::AggregateCall& call, bool has_groups,
                       const ExecutionContext& context)
    : expressions_(call.arguments),
      argument_count_(call.arguments.size()),
      is_distinct_(call.distinct),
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
  types_ = types_of(expressions_);
  types_.resize(types_.size() + (has_groups ? 1 : 0), kBigInt);
  clear_memory();
}

size_t HeldInputs::working_bytes() const {
  return distinct_ ? distinct_->bytes() : all_->working_bytes();
}

void HeldInputs::add(const Batch& batch, Rows rows, std::span<const uint32_t> groups) {
  hold(evaluate_each(expressions_, batch, rows, context_.functions), rows, groups);
}

void HeldInputs::add(SpilledRows rows, std::vector<uint32_t> own_groups) {
  if (rows.row_count() > 0) {
    spill();
    spilled_.push_back({std::move(rows), std::move(own_groups)});
  }
}

void HeldInputs::merge(HeldInputs& other, const std::vector<uint32_t>& own_groups) {
  if (!spilled_.empty() || !other.spilled_.empty()) {
    other.spill();
    SpilledRows rows(types_);
    for (const SpilledPart& part : other.spilled_) {
      WINNOW_CHECK(part.own_groups.empty());
      rows.append(part.rows);
    }
    return add(std::move(rows), own_groups);
  }
  for_each_slice(other.rows_in_memory(), context_, [&](Batch slice, size_t /*first*/) {
    std::vector<uint32_t> groups = take_groups(slice);
    std::ranges::transform(groups, groups.begin(),
                           [&](uint32_t group) { return own_groups[group]; });
    hold(std::move(slice.columns), select_all(slice.row_count), groups);
  });
}

void HeldInputs::spill() {
  const Batch rows = rows_in_memory();
  if (rows.row_count == 0) {
    return;
  }
  if (!file_) {
    file_ = std::make_shared<SpillFile>(context_.spill);
  }
  SpillWriter writer(types_, file_, context_.spill);
  for_each_slice(rows, context_, [&](const Batch& slice, size_t /*first*/) {
    writer.append(slice.columns, select_all(slice.row_count));
  });
  spilled_.push_back({writer.finish()});
  clear_memory();
}

std::vector<SpilledRows> HeldInputs::deal(std::span<const Place> places) {
  HashPartitions dealt(types_, context_);
  OrderedStream stream(take_all(), context_, OrderedStream::Appetite::kAll);
  while (std::optional<Batch> batch = stream.next()) {
    std::vector<uint32_t> groups = take_groups(*batch);
    std::vector<uint8_t> partitions;
    for (uint32_t& group : groups) {
      partitions.push_back(places[group].partition);
      group = places[group].position;
    }
    put_groups(groups, batch->columns);
    dealt.add(*batch, select_all(batch->row_count), partitions, 0);
  }
  clear_memory();
  return dealt.finish();
}

void HeldInputs::give_to(const Visitor& visit) {
  const auto give = [&](Batch batch) {
    const std::vector<uint32_t> groups = take_groups(batch);
    visit(std::span(batch.columns).first(argument_count_), select_all(batch.row_count), groups);
  };
  if (!spilled_.empty()) {
    OrderedStream stream(take_arranged(), context_, OrderedStream::Appetite::kAll);
    while (std::optional<Batch> batch = stream.next()) {
      give(*std::move(batch));
    }
  } else if (const Batch all = rows_in_memory(); order_.keys().empty()) {
    for_each_slice(all, context_, [&](Batch slice, size_t /*first*/) { give(std::move(slice)); });
  } else {
    for_each_slice(order_.sort(all, context_), context_, [&](Rows rows) { give(all.take(rows)); });
  }
  clear_memory();
}

void HeldInputs::clear_memory() {
  if (is_distinct_) {
    distinct_.emplace(types_, context_.memory);
  } else {
    all_.emplace(types_, context_.memory);
  }
}

void HeldInputs::hold(std::vector<Vector> columns, Rows rows, std::span<const uint32_t> groups) {
  put_groups(groups, columns);
  if (distinct_) {
    std::vector<uint32_t> unused(groups.size());
    distinct_->find_or_add(columns, rows, unused);
  } else {
    all_->append(columns, rows);
  }
}

Pipeline HeldInputs::take_all() {
  Pipeline all;
  for (SpilledPart& part : std::exchange(spilled_, {})) {
    Pipeline rows = part.rows.read(context_);
    if (!part.own_groups.empty()) {
      rows = add_mapping(std::move(rows), [this, own = std::move(part.own_groups)](Batch batch) {
        std::vector<uint32_t> groups = take_groups(batch);
        std::ranges::transform(groups, groups.begin(), [&](uint32_t group) { return own[group]; });
        put_groups(groups, batch.columns);
        return batch;
      });
    }
    all.append(std::move(rows));
  }
  all.append(make_slices([this] { return rows_in_memory(); }, context_));
  file_.reset();
  return all;
}

Pipeline HeldInputs::take_arranged() {
  spill();
  const std::vector<Variable> columns = positional_columns(types_);
  Pipeline rows = take_all();
  if (is_distinct_) {
    rows = make_aggregate({pass_through(columns), {}}, {std::move(rows), columns}, context_);
  }
  if (order_.keys().empty()) {
    return rows;
  }
  plan::Sort sort;
  for (const RowOrder::Key& key : order_.keys()) {
    sort.keys.push_back({make_column(columns[key.position]), key.descending, key.nulls_first});
  }
  return make_sort(sort, {std::move(rows), columns}, nullptr, context_);
}

std::vector<uint32_t> HeldInputs::take_groups(Batch& held) const {
  std::vector<uint32_t> groups(held.row_count);
  if (has_groups_) {
    std::copy_n(held.columns.back().reader<int64_t>().entries, groups.size(), groups.begin());
    held.columns.pop_back();
  }
  return groups;
}

void HeldInputs::put_groups(std::span<const uint32_t> groups, std::vector<Vector>& columns) const {
  if (has_groups_) {
    std::ranges::copy(
        groups,
        columns.emplace_back(Vector::flat(kBigInt, groups.size())).mutable_values<int64_t>());
  }
}

}  // namespace winnow
