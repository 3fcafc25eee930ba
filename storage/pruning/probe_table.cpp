#include "storage/pruning/probe_table.h"

#include <algorithm>

#include "storage/encoding/bytes.h"
#include "storage/partition/partition.h"
#include "storage/partition_list.h"

namespace winnow {

std::string ProbeTable::sortable(const Value& value) {
  if (!value.type().is_integer()) {
    return std::string(value.as<std::string_view>());
  }
  std::string bytes;
  put_fixed(__builtin_bswap64(value.as<int64_t>() ^ INT64_MIN), bytes);
  return bytes;
}

ProbeTable::ProbeTable(std::span<const ListedPartition> partitions, const ColumnSchema& column,
                       KeyKind kind)
    : partitions_(partitions), column_(column.id), type_(column.type), kind_(kind) {
  entries_.reserve(partitions.size());
  for (const ListedPartition& listed : partitions) {
    entries_.push_back(describe(listed));
  }
}

ProbeTable::Entry ProbeTable::describe(const ListedPartition& listed) {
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

  const std::string min = sortable(stored->min);
  const std::string max = sortable(stored->max);
  const size_t start = bounds_.size();
  bounds_.append(min).append(max);
  return {section, filter->view(), start, static_cast<uint32_t>(min.size()),
          static_cast<uint32_t>(max.size())};
}

std::span<const ProbeTable::Key> ProbeTable::within_bounds(std::span<const Key> keys,
                                                           const Entry& entry) const {
  if (kind_ == KeyKind::kInner) {
    return keys;
  }
  const std::string_view min(&bounds_[entry.min_start], entry.min_size);
  const std::string_view max(min.end(), entry.max_size);
  while (!keys.empty() && keys.front().sortable < min) {
    keys = keys.subspan(1);
  }
  while (!keys.empty() && keys.back().sortable > max) {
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
      __builtin_prefetch(outcome.section);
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
