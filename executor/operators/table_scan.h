#pragma once

#include <mutex>
#include <vector>

#include "executor/filters/key_screens.h"
#include "executor/filters/row_filter.h"
#include "executor/operators/operators.h"
#include "executor/operators/scan_morsels.h"
#include "planner/plan.h"
#include "storage/pruning/funnel.h"

namespace winnow {

class BlockReader;

/// What all the runs of one scan of a plan have done. Thread-safe.
class ScanTally {
 public:
  explicit ScanTally(size_t join_filter_count);

  /// It may lack the last of the join filters.
  void add(const ScanCounters& more);
  ScanCounters counters() const;

 private:
  mutable std::mutex mutex_;
  ScanCounters counters_;
};

/// Reads a table. When it starts it runs the funnel's first three steps, which leave it a list of
/// blocks. Each morsel then takes some through the last two:
///
///   4. read the columns that the filters and the joins' filters need, and find the rows that
///      match among those that are not deleted;
///   5. read the other columns of the blocks that have any, and decode just those rows.
class TableScan final : public Source {
 public:
  /// There is a slot for each join filter. `cut_off` is for a scan with a time order.
  TableScan(const plan::Scan& scan, std::vector<KeySlot> slots, std::shared_ptr<TimeCutOff> cut_off,
            ScanTally& tally, const ExecutionContext& context);

  Work start() override;
  MorselReader open(size_t morsel) override;

 private:
  class Reader;

  /// Columns that are fetched together. Several may be members of one that is stored.
  struct ColumnGroup {
    struct Column {
      size_t stored;
      std::vector<std::string> member_path;
    };

    std::vector<ColumnSchema> stored;
    std::vector<Column> columns;

    void add(const plan::Scan::Column& column);
    /// `reader` is of the stored ones.
    Vector decode(const BlockReader& reader, size_t position, size_t block, Rows rows) const;
  };

  struct Filter {
    ExpressionPointer condition;  ///< Its columns are positions in filter_columns_.
    std::vector<uint32_t> columns;
    bool is_blind_to_digits = false;
  };

  struct JoinFilter {
    size_t position;  ///< In the plan's list.
    std::unique_ptr<RowFilter> rows;
    std::vector<uint32_t> columns;
  };

  /// Where an output column comes from.
  struct Output {
    bool is_filter_column;
    size_t position;
  };

  /// Whether each step has read from a partition yet, so that some things count only once.
  struct Progress {
    bool filtered = false;
    bool fetched = false;
  };

  void lay_out(const plan::Scan& scan);
  void prune(const PruningCondition& condition);
  void prune_by_join(size_t position, JoinFilterCounters& counters);
  /// Adds what one step of one morsel has read.
  void count(size_t candidate, bool Progress::* step, ScanCounters counters,
             size_t dictionary_bytes);

  const plan::Scan& scan_;
  std::vector<KeySlot> slots_;
  std::shared_ptr<TimeCutOff> cut_off_;
  ScanTally& tally_;
  const ExecutionContext& context_;
  ColumnGroup filter_columns_;
  ColumnGroup other_columns_;
  std::vector<KeyScreen> key_screens_;  ///< Of the stored filter columns.
  std::vector<Filter> filters_;
  bool may_filter_deleted_rows_ = false;
  std::vector<JoinFilter> join_filters_;  ///< Those that were made.
  std::vector<Output> outputs_;

  std::vector<Candidate> candidates_;
  std::vector<ScanMorsel> morsels_;

  std::mutex mutex_;
  std::vector<Progress> progress_;  ///< Guarded by mutex_.
};

}  // namespace winnow
