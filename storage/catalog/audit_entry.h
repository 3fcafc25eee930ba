#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "storage/schema.h"

namespace winnow {

/// The record that a user deleted rows. It is committed with the deletion, and holds none of their
/// values.
struct AuditEntry {
  std::string user_name;
  std::string command;
  TableId table = 0;
  std::string table_name;
  uint64_t row_count = 0;
  int64_t at = 0;  ///< Set by the commit.
  std::optional<int64_t> erased_at = std::nullopt;

  /// Not stored. For a change to all the rows that the table has at the commit: how many committed
  /// ones it had when they were counted. The commit adds the difference.
  std::optional<uint64_t> committed_rows_seen = std::nullopt;
};

/// For each table that has deleted values on the disk, a time before which none of them was
/// deleted.
using OldestDeletions = std::map<TableId, int64_t>;

}  // namespace winnow
