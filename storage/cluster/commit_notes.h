#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "storage/commit_plan.h"

namespace winnow {

/// What a commit tells the other servers beyond its rows in the catalog. A single server has all
/// this in memory alone, since only a statement that began before the commit needs it. See
/// docs/formats/catalog.md.
struct CommitNotes {
  /// See Table.
  struct TableNote {
    bool has_lost_rows = false;
    bool was_cleared = false;
    ColumnId last_required_column = 0;
  };

  /// See RowMove.
  struct Move {
    RowSet dropped;
    std::vector<std::pair<PartitionId, RowSet>> destinations;
  };

  std::map<TableId, TableNote> tables;
  std::map<PartitionId, Move> moves;
  std::map<PartitionId, uint64_t> first_deletions;  ///< The commit of each new vector's Moment.

  /// `plan` was made on `last`.
  static CommitNotes of(const CommitPlan& plan, const Snapshot& last);

  /// Empty if there is nothing to tell.
  std::string encode() const;
  static CommitNotes decode(std::string_view bytes);
};

}  // namespace winnow
