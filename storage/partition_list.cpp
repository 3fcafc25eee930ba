#include "storage/partition_list.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "storage/partition/partition.h"

namespace winnow {

const std::optional<Error>& ListedPartition::fault() const {
  return deleted && deleted->fault() ? deleted->fault() : partition->fault();
}

uint64_t ListedPartition::live_count() const {
  return partition->record().row_count - deleted_count();
}

RowSet ListedPartition::live_rows() const {
  const RowSet all = RowSet::first_rows(static_cast<uint32_t>(partition->record().row_count));
  return deleted ? all.without(deleted->rows()) : all;
}

Selection ListedPartition::live_rows_in(size_t block) const {
  const Manifest& manifest = partition->manifest();
  const size_t count = manifest.rows_in_block(block);
  return deleted ? deleted->live_rows(block * manifest.block_rows, count) : select_all(count);
}

std::optional<int64_t> first_deletion(const ListedPartition& listed, const TableSchema& schema) {
  const std::optional<int64_t> dropped_at =
      listed.partition->has_dropped_column(schema) ? schema.columns_dropped_at : std::nullopt;
  if (!listed.deleted) {
    return dropped_at;
  }
  return std::min(listed.deleted->since().time, dropped_at.value_or(INT64_MAX));
}

std::vector<ProbeTable::Passed> PartitionList::sift(const ColumnSchema& column, KeyKind kind,
                                                    std::span<const ProbeTable::Key> keys,
                                                    size_t first, size_t end,
                                                    FunnelCounters& counters) const {
  std::vector<ProbeTable::Passed> passed;
  for (size_t start = first / kChunkSize * kChunkSize; start < end; start += kChunkSize) {
    const Chunk& chunk = *chunks_[start / kChunkSize];
    chunk.probe_tables.find(chunk.partitions, column, kind)
        .sift(keys, std::max(first, start) - start, std::min(end - start, kChunkSize), passed,
              counters);
  }
  return passed;
}

void PartitionList::append(std::span<const ListedPartition> partitions) {
  while (!partitions.empty()) {
    auto chunk = std::make_shared<Chunk>();
    std::vector<ListedPartition>& own = chunk->partitions;
    if (size_ % kChunkSize != 0) {
      own = chunks_.back()->partitions;
      chunks_.pop_back();
    }
    const auto taken = partitions.first(std::min(partitions.size(), kChunkSize - own.size()));
    own.insert(own.end(), taken.begin(), taken.end());
    chunks_.push_back(std::move(chunk));
    size_ += taken.size();
    partitions = partitions.subspan(taken.size());
  }
}

void PartitionList::replace(const Replacements& replacements) {
  const auto is_replaced = [&](const ListedPartition& listed) {
    return replacements.contains(listed.id);
  };
  size_ = 0;
  for (auto& chunk : std::exchange(chunks_, {})) {
    if (size_ % kChunkSize == 0 && std::ranges::none_of(chunk->partitions, is_replaced)) {
      size_ += chunk->partitions.size();
      chunks_.push_back(std::move(chunk));
      continue;
    }
    std::vector<ListedPartition> changed;
    for (const ListedPartition& listed : chunk->partitions) {
      if (const auto found = replacements.find(listed.id); found != replacements.end()) {
        changed.insert(changed.end(), found->second.begin(), found->second.end());
      } else {
        changed.push_back(listed);
      }
    }
    append(changed);
  }
}

std::vector<const PartitionList::Chunk*> PartitionList::chunks_unlike(
    const PartitionList& other) const {
  std::vector<const Chunk*> chunks;
  for (size_t number = 0; number < chunks_.size(); ++number) {
    if (number >= other.chunks_.size() || chunks_[number] != other.chunks_[number]) {
      chunks.push_back(chunks_[number].get());
    }
  }
  return chunks;
}

std::vector<PartitionList::Difference> PartitionList::compare(const PartitionList& before,
                                                              const PartitionList& after) {
  absl::flat_hash_map<PartitionId, Difference> by_id;
  for (const Chunk* chunk : before.chunks_unlike(after)) {
    for (const ListedPartition& listed : chunk->partitions) {
      by_id[listed.id].before = &listed;
    }
  }
  for (const Chunk* chunk : after.chunks_unlike(before)) {
    for (const ListedPartition& listed : chunk->partitions) {
      by_id[listed.id].after = &listed;
    }
  }
  std::vector<Difference> differences;
  for (const auto& [id, both] : by_id) {
    if (!both.before || !both.after || both.before->deleted != both.after->deleted) {
      differences.push_back(both);
    }
  }
  return differences;
}

}  // namespace winnow
