#include "executor/spill/hash_partitions.h"

#include <array>

#include "executor/rows/row_hashes.h"

namespace winnow {

std::vector<uint8_t> HashPartitions::choose(std::span<const Vector> keys, Rows rows,
                                            uint32_t level) {
  std::vector<uint8_t> partitions;
  partitions.reserve(rows.size());
  for (const uint64_t hash : hash_rows(keys, rows)) {
    partitions.push_back(static_cast<uint8_t>(reduce(mix(hash + level), kCount)));
  }
  return partitions;
}

HashPartitions::HashPartitions(std::vector<Type> types, const ExecutionContext& context)
    : types_(std::move(types)), space_(context.spill), lanes_(context.pool.parallelism()) {}

void HashPartitions::add(const Batch& batch, Rows rows, std::span<const uint8_t> partitions,
                         size_t lane) {
  std::vector<SpillWriter>& writers = lanes_[lane];
  if (writers.empty()) {
    writers.assign(kCount, SpillWriter(types_, std::make_shared<SpillFile>(space_), space_));
  }

  std::array<uint32_t, kCount + 1> starts = {};
  for (const uint8_t partition : partitions) {
    ++starts[partition + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::array next = starts;
  std::vector<uint32_t> dealt(rows.size());
  for (size_t index = 0; index < rows.size(); ++index) {
    dealt[next[partitions[index]]++] = rows[index];
  }

  for (size_t partition = 0; partition < kCount; ++partition) {
    if (const size_t count = next[partition] - starts[partition]; count > 0) {
      writers[partition].append(batch.columns, Rows(dealt).subspan(starts[partition], count));
    }
  }
}

std::vector<SpilledRows> HashPartitions::finish() {
  std::vector<SpilledRows> partitions(kCount, SpilledRows(types_));
  for (std::vector<SpillWriter>& writers : lanes_) {
    for (size_t partition = 0; partition < writers.size(); ++partition) {
      partitions[partition].append(writers[partition].finish());
    }
    writers.clear();
  }
  return partitions;
}

}  // namespace winnow
