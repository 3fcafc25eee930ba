#pragma once

#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/memory.h"
#include "executor/worker_pool.h"
#include "storage/database.h"
#include "storage/partition/partition_cutter.h"

namespace winnow {

/// Turns a stream of rows into new partitions of one table. Full ones are written on the pool while
/// more rows arrive, and append waits when too many are. Dropping the writer removes their files.
class TableWriter {
 public:
  using OnWritten = std::function<void(std::span<const FilterReport>)>;

  /// Any thread may call `check_interruption`, before each column that it writes.
  TableWriter(Database& database, std::shared_ptr<const TableSchema> schema,
              const Settings& settings, WorkerPool& pool, MemoryAccount& memory,
              OnWritten on_written, std::function<void()> check_interruption);
  ~TableWriter();

  /// `rows` has the table's columns. Throws 23502 for a NULL where there may be none.
  void append(const Batch& rows);
  /// What a transaction must apply for the rows to land.
  change::AddPartitions finish();
  /// In place of finish: gives the rows back if they are too few to deserve a partition of their
  /// own.
  std::optional<std::vector<Batch>> take_if_few();

  uint64_t row_count() const { return row_count_; }

 private:
  struct Write {
    MemoryReservation memory;
    std::future<WrittenPartition> result;
  };

  WrittenPartition write(PartitionId id, std::span<const Batch> batches) const;
  void start_write(std::vector<Batch> batches);
  void collect_oldest();
  void collect(const WrittenPartition& written);

  Database& database_;
  std::shared_ptr<const TableSchema> schema_;
  PartitionOptions options_;
  WorkerPool& pool_;
  MemoryAccount& memory_;
  OnWritten on_written_;
  std::function<void()> check_interruption_;

  PartitionCutter cutter_;
  MemoryReservation cutter_memory_;
  std::deque<Write> writes_;
  size_t writing_bytes_ = 0;
  change::AddPartitions written_;
  uint64_t row_count_ = 0;
};

}  // namespace winnow
