#pragma once

#include <map>
#include <memory>
#include <vector>

#include "executor/table_writer.h"

namespace winnow {

/// Turns the result of the plan of DELETE, UPDATE or MERGE into changes of a table.
class RowChanger {
 public:
  /// What to do when a join gives a row of the table again.
  enum class Repeats : uint8_t { kSkip, kRefuse };

  /// `table` is as the plan read it. `writer` is null if no rows are to be added.
  RowChanger(std::shared_ptr<const Table> table, std::unique_ptr<TableWriter> writer,
             Repeats repeats)
      : table_(std::move(table)), writer_(std::move(writer)), repeats_(repeats) {}

  /// `rows` has the columns that BoundRowChange describes.
  void append(const Batch& rows);
  /// What a transaction must apply. None if no row was found.
  std::vector<Change> finish();

  /// An update counts once.
  uint64_t row_count() const { return row_count_; }
  /// Those of them that were deleted or updated.
  uint64_t deleted_count() const { return deleted_count_; }

 private:
  /// Returns the rows of the batch that are not repeats.
  Selection note_deleted(const Batch& rows);

  std::shared_ptr<const Table> table_;
  std::unique_ptr<TableWriter> writer_;
  Repeats repeats_;
  std::map<PartitionId, RowSet> deleted_;
  uint64_t row_count_ = 0;
  uint64_t deleted_count_ = 0;
};

}  // namespace winnow
