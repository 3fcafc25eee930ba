#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "storage/deletes/deletion_vector.h"
#include "storage/pruning/probe_table.h"
#include "storage/schema.h"

namespace winnow {

class Partition;

/// A partition as one snapshot has it.
struct ListedPartition {
  std::shared_ptr<const Partition> partition;
  std::shared_ptr<const DeletionVector> deleted;  ///< Null if no row is.
  PartitionId id = 0;
  /// Counts a table's partitions as they arrive. A merge's outputs take that of its first input.
  uint64_t place = 0;

  /// Why its manifest or its vector could not be read, if one could not.
  const std::optional<Error>& fault() const;
  uint64_t deleted_count() const { return deleted ? deleted->count() : 0; }
  uint64_t live_count() const;
  RowSet live_rows() const;
  /// Numbered from the block's first.
  Selection live_rows_in(size_t block) const;
};

/// Since when the partition has held rows or columns that its table lacks, if it holds any.
std::optional<int64_t> first_deletion(const ListedPartition& listed, const TableSchema& schema);

/// A table's partitions, by place. A copy shares the chunks that have not changed, so that a commit
/// costs little however many partitions there are.
class PartitionList {
 public:
  class Iterator {
   public:
    Iterator(const PartitionList& list, size_t position) : list_(&list), position_(position) {}

    const ListedPartition& operator*() const { return (*list_)[position_]; }
    void operator++() { ++position_; }
    bool operator==(const Iterator&) const = default;

   private:
    const PartitionList* list_;
    size_t position_;
  };

  /// What each of some partitions gives way to: any number of others.
  using Replacements = std::map<PartitionId, std::vector<ListedPartition>>;

  /// One of the two is null for a partition that has come or gone. They point into the lists.
  struct Difference {
    const ListedPartition* before = nullptr;
    const ListedPartition* after = nullptr;
  };

  size_t size() const { return size_; }
  const ListedPartition& operator[](size_t position) const {
    return chunks_[position / kChunkSize]->partitions[position % kChunkSize];
  }
  Iterator begin() const { return {*this, 0}; }
  Iterator end() const { return {*this, size_}; }

  /// ProbeTable::sift for those positions.
  std::vector<ProbeTable::Passed> sift(const ColumnSchema& column, KeyKind kind,
                                       std::span<const ProbeTable::Key> keys, size_t first,
                                       size_t end, FunnelCounters& counters) const;

  void append(std::span<const ListedPartition> partitions);
  void replace(const Replacements& replacements);

  static std::vector<Difference> compare(const PartitionList& before, const PartitionList& after);

 private:
  static constexpr size_t kChunkSize = 256;

  struct Chunk {
    std::vector<ListedPartition> partitions;
    ProbeTables probe_tables;
  };

  /// The chunks that `other` does not have in the same position.
  std::vector<const Chunk*> chunks_unlike(const PartitionList& other) const;

  std::vector<std::shared_ptr<const Chunk>> chunks_;
  size_t size_ = 0;
};

}  // namespace winnow
