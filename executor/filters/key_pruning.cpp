#include "executor/filters/key_pruning.h"

#include <algorithm>

#include "core/error.h"
#include "executor/rows/row_order.h"
#include "planner/column_keys.h"
#include "storage/partition/partition.h"
#include "storage/pruning/key_costs.h"

namespace winnow {
namespace {

// A trial sends this many of the keys through this many of the partitions. It reads no data.
constexpr size_t kTrialKeys = 512;
constexpr size_t kTrialPartitions = 4;
/// Where those disagree, the keys may lie in a few partitions, of which the trial met too many.
constexpr size_t kRetrialPartitions = 31;

/// What a key takes as a Value, with its hash, apart from any long text.
constexpr size_t kBytesPerKey = sizeof(Value) + 2 * sizeof(KeyHash);

Reading reading_of(std::span<const Candidate> candidates, const plan::Scan::JoinFilter& use) {
  const ColumnId column = use.target ? use.target->column.id : use.column->id;
  Reading reading{.partitions = candidates.size()};
  for (const auto& [listed, blocks] : candidates) {
    const Manifest& manifest = listed->partition->manifest();
    reading.blocks += blocks.size();
    reading.rows += std::min(blocks.size() * manifest.block_rows, manifest.row_count);
    if (const StoredKeys* section =
            manifest.find_keys(column, use.target ? KeyKind::kInner : KeyKind::kValue)) {
      reading.index_bytes += section->page_offsets.back() - section->page_offsets.front();
      if (section->kind == KeyKind::kInner) {
        reading.inner_keys += section->key_count * blocks.size() / manifest.block_count();
      }
    }
  }
  return reading;
}

/// `count` positions below `size`, evenly spread; or all.
Selection spread(size_t count, size_t size) {
  Selection positions = select_all(std::min(count, size));
  for (uint32_t& position : positions) {
    position = static_cast<uint32_t>((2 * position + 1) * size / (2 * positions.size()));
  }
  return positions;
}

/// Makes conditions on a column from keys of the type in which the join compares it. Where a key
/// has no counterpart in the column's type, they prune nothing.
class KeyConditions {
 public:
  KeyConditions(const Vector& keys, const ColumnSchema& column) : keys_(keys), column_(column) {}

  PruningCondition of_keys(const ExecutionContext& context) const {
    RowOrder order;
    order.add_key({0, keys_.type()});
    Selection rows = order.sort({{keys_}, keys_.size()}, context);
    const bool has_null = drop_null(rows);
    std::vector<Value> values;
    values.reserve(rows.size());
    for (const uint32_t row : rows) {
      std::optional<Value> value = value_at(row);
      if (!value) {
        return {};
      }
      values.push_back(*std::move(value));
    }
    return or_null(PruningCondition::of_keys(column_, std::move(values)), has_null);
  }

  PruningCondition of_range() const {
    Selection rows = select_all(keys_.size());
    const bool has_null = drop_null(rows);
    if (rows.empty()) {
      return PruningCondition::of_null(column_);
    }
    std::optional<Value> low;
    std::optional<Value> high;
    with_physical(keys_.type(), [&]<typename T>() {
      const auto [least, most] = std::ranges::minmax(
          rows, is_less<T>, [keys = keys_.reader<T>().entries](uint32_t row) { return keys[row]; });
      low = value_at(least);
      high = value_at(most);
    });
    return low && high ? or_null(PruningCondition::of_range(column_, {{*low}}, {{*high}}), has_null)
                       : PruningCondition();
  }

 private:
  bool drop_null(Selection& rows) const {
    return keys_.may_have_nulls() &&
           std::erase_if(rows, [this](uint32_t row) { return keys_.is_null(row); }) > 0;
  }

  std::optional<Value> value_at(uint32_t row) const {
    return keys_.type() == column_.type ? keys_.value_at(row)
                                        : to_column_type(keys_.value_at(row), column_.type);
  }

  PruningCondition or_null(PruningCondition condition, bool has_null) const {
    if (!has_null) {
      return condition;
    }
    std::vector<PruningCondition> either;
    either.push_back(std::move(condition));
    either.push_back(PruningCondition::of_null(column_));
    return PruningCondition::any_of(std::move(either));
  }

  const Vector& keys_;
  const ColumnSchema& column_;
};

PruningCondition condition_for(const Vector& keys, const plan::Scan::JoinFilter& use,
                               const ExecutionContext& context) {
  return use.target ? use.target->condition_for(keys, context.functions)
                    : KeyConditions(keys, *use.column).of_keys(context);
}

/// One of the join's keys may be many of the funnel's.
size_t count_keys(const Vector& keys, const plan::Scan::JoinFilter& use) {
  return use.target ? use.target->count_keys(keys) : keys.size();
}

bool keys_pay_in_trial(const Vector& keys, const plan::Scan::JoinFilter& use,
                       std::span<const Candidate> candidates, const Reading& all,
                       FunnelCounters& counters, const ExecutionContext& context) {
  const size_t count = count_keys(keys, use);
  const Vector sample =
      keys.take(spread((kTrialKeys * keys.size() + count - 1) / count, keys.size()));
  const size_t sample_count = count_keys(sample, use);
  const PruningCondition condition = condition_for(sample, use, context);
  const Funnel funnel(condition, context.use_partition_filters);

  const auto try_in = [&](size_t partition_count) {
    std::vector<KeyTrial> trials;
    for (const uint32_t position : spread(partition_count, candidates.size())) {
      const std::span<const Candidate> one = candidates.subspan(position, 1);
      FunnelCounters trial;
      const std::vector<Candidate> kept = funnel.narrow(one, trial);
      trials.push_back({reading_of(one, use), reading_of(kept, use).blocks,
                        trial.absent_keys_probed, trial.index_bytes_read});
      counters.index_bytes_read += trial.index_bytes_read;
    }
    return trials;
  };
  const std::vector<KeyTrial> first = try_in(kTrialPartitions);
  return do_keys_pay(count, sample_count, first, all) ||
         (std::ranges::count(first, 0, &KeyTrial::blocks_kept) > 0 &&
          do_keys_pay(count, sample_count, try_in(kRetrialPartitions), all));
}

}  // namespace

std::vector<Candidate> prune_in_slices(
    const Funnel& funnel, size_t count, FunnelCounters& counters, const ExecutionContext& context,
    const std::function<std::vector<Candidate>(size_t, size_t, FunnelCounters&)>& prune) {
  struct Slice {
    std::vector<Candidate> candidates;
    FunnelCounters counters;
  };
  const auto divide_up = [](size_t a, size_t b) { return (a + b - 1) / b; };
  size_t slice_count = divide_up(count, funnel.partitions_per_call());
  if (const size_t threads = context.pool.parallelism(); slice_count > threads) {
    // So that the last round leaves no thread idle.
    slice_count = std::min(count, divide_up(slice_count, threads) * threads);
  }
  std::vector<Slice> slices(slice_count);
  context.pool.parallel_for(slices.size(), [&](size_t index, size_t /*lane*/) {
    context.check_interruption();
    slices[index].candidates = prune(index * count / slice_count, (index + 1) * count / slice_count,
                                     slices[index].counters);
  });

  std::vector<Candidate> candidates;
  for (Slice& slice : slices) {
    std::ranges::move(slice.candidates, std::back_inserter(candidates));
    counters += slice.counters;
  }
  return candidates;
}

void prune_by_join_keys(const KeySet& set, const plan::Scan::JoinFilter& use,
                        std::vector<Candidate>& candidates, JoinFilterCounters& counters,
                        const ExecutionContext& context) {
  const Vector& keys = set.keys();
  const Reading before = reading_of(candidates, use);
  MemoryReservation memory(context.memory);
  std::optional<PruningCondition> condition;
  try {
    if (const size_t count = count_keys(keys, use);
        are_keys_cheap(count, before) ||
        keys_pay_in_trial(keys, use, candidates, before, counters.funnel, context)) {
      memory.resize(kBytesPerKey * count + keys.flat_bytes());
      condition = condition_for(keys, use, context);
    }
  } catch (const Error& error) {
    if (error.state() != sqlstate::kOutOfMemory) {
      throw;
    }
  }
  if (!condition) {
    counters.runs_by_range = 1;
    condition = use.column && is_range_cheap(keys.size(), before)
                    ? KeyConditions(keys, *use.column).of_range()
                    : PruningCondition();
  }

  const Funnel funnel(*condition, context.use_partition_filters);
  candidates = prune_in_slices(funnel, candidates.size(), counters.funnel, context,
                               [&](size_t first, size_t end, FunnelCounters& slice) {
                                 return funnel.narrow(
                                     std::span(candidates).subspan(first, end - first), slice);
                               });
  counters.blocks_pruned = before.blocks - reading_of(candidates, use).blocks;
}

}  // namespace winnow
