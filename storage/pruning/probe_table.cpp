#include "storage/pruning/probe_table.h"

#include <algorithm>

#include "storage/partition/partition.h"
#include "storage/partition_list.h"

namespace winnow {
namespace {

constexpr size_t kMostBlocksToCopy = 16;
constexpr size_t kFewestFiltersToCopy = 128;

}  // namespace

uint64_t ProbeTable::rank_of(const Value& value) {
  if (value.type().is_integer()) {
    return value.as<int64_t>() ^ INT64_MIN;
  }
  uint64_t first_bytes = 0;
  value.as<std::string_view>().copy(reinterpret_cast<char*>(&first_bytes), sizeof(first_bytes));
  return __builtin_bswap64(first_bytes);
}

ProbeTable::ProbeTable(std::span<const ListedPartition> partitions, const ColumnSchema& column,
                       KeyKind kind)
    : partitions_(partitions), column_(column.id), type_(column.type), kind_(kind) {
  entries_.reserve(partitions.size());
  for (const ListedPartition& listed : partitions) {
    entries_.push_back(describe(listed));
  }
  copy_small_filters();
}

// The copies are a luxury, so they leave most of the memory for filters to the filters themselves.
void ProbeTable::copy_small_filters() {
  const auto is_small = [](const Entry& entry) {
    return entry.section && entry.filter.block_count() <= kMostBlocksToCopy;
  };
  size_t count = 0;
  size_t most_blocks = 0;
  for (const Entry& entry : entries_) {
    if (is_small(entry)) {
      ++count;
      most_blocks = std::max(most_blocks, entry.filter.block_count());
    }
  }
  if (count < kFewestFiltersToCopy) {
    return;
  }
  MemoryAccount& memory = partitions_.front().partition->store().filter_memory;
  const size_t bytes = count * most_blocks * BlockedBloom::kBlockBytes;
  if (3 * (memory.used_bytes() + bytes) > memory.free_bytes()) {
    return;
  }
  try {
    bank_memory_.emplace(memory).resize(bytes);
  } catch (const Error&) {
    return;
  }

  bank_.emplace(count, most_blocks);
  for (size_t position = 0; Entry & entry : entries_) {
    entry.filter = is_small(entry) ? bank_->put(position++, entry.filter) : entry.filter;
  }
}

ProbeTable::Entry ProbeTable::describe(const ListedPartition& listed) const {
  const Partition& partition = *listed.partition;
  const StoredColumn* stored =
      partition.fault() ? nullptr : partition.manifest().find_column(column_);
  if (!stored || stored->type != type_ || stored->distinct_count == 0) {
    return {};
  }
  const StoredKeys* section = partition.manifest().find_keys(column_, kind_);
  const BlockedBloom* filter = section ? partition.filter(*section) : nullptr;
  if (!filter) {
    return {};
  }
  if (kind_ == KeyKind::kInner) {
    return {section, filter->view()};
  }
  return {section, filter->view(), stored, rank_of(stored->min), rank_of(stored->max)};
}

std::span<const ProbeTable::Key> ProbeTable::within_bounds(std::span<const Key> keys,
                                                           const Entry& entry) const {
  if (kind_ == KeyKind::kInner) {
    return keys;
  }
  const auto is_below = [&](const Key& key) {
    return key.rank == entry.min_rank ? compare(*key.value, entry.column->min) < 0
                                      : key.rank < entry.min_rank;
  };
  const auto is_above = [&](const Key& key) {
    return key.rank == entry.max_rank ? compare(*key.value, entry.column->max) > 0
                                      : key.rank > entry.max_rank;
  };
  while (!keys.empty() && is_below(keys.front())) {
    keys = keys.subspan(1);
  }
  while (!keys.empty() && is_above(keys.back())) {
    keys = keys.first(keys.size() - 1);
  }
  return keys;
}

void ProbeTable::sift(std::span<const Key> keys, size_t first, size_t end,
                      std::vector<Passed>& passed, FunnelCounters& counters) const {
  std::vector<std::span<const Key>> to_probe(end - first);
  for (size_t position = first; position < end; ++position) {
    if (const Entry& entry = entries_[position]; entry.section) {
      for (const Key& key : to_probe[position - first] = within_bounds(keys, entry)) {
        entry.filter.prefetch(key.hash);
      }
    }
  }

  for (size_t position = first; position < end; ++position) {
    const Entry& entry = entries_[position];
    const std::span<const Key> probed = to_probe[position - first];
    Passed outcome{&partitions_[position], entry.section};
    for (const Key& key : probed) {
      outcome.keys[&key - keys.data()] = entry.filter.might_hold(key.hash);
    }
    counters.partitions_checked += probed.empty() ? 0 : 1;
    if (!entry.section || outcome.keys.any()) {
      counters.absent_keys_probed += probed.size() - outcome.keys.count();
      __builtin_prefetch(outcome.listed);
      passed.push_back(outcome);
    } else {
      counters.absent_keys_probed += probed.size();
      ++(probed.empty() ? counters.partitions_pruned_by_range
                        : counters.partitions_pruned_by_bloom);
    }
  }
}

const ProbeTable& ProbeTables::find(std::span<const ListedPartition> partitions,
                                    const ColumnSchema& column, KeyKind kind) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(
      tables_, [&](const ProbeTable& table) { return table.is_for(column, kind); });
  return found != tables_.end() ? *found : tables_.emplace_back(partitions, column, kind);
}

}  // namespace winnow
