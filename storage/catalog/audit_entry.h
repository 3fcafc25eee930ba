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
  /// If absent, the commit fills in all that the table has by then.
  std::optional<uint64_t> row_count = std::nullopt;
  int64_t at = 0;  ///< Set by the commit.
  std::optional<int64_t> erased_at = std::nullopt;
};

/// For each table that has deleted values on the disk, a time before which none of them was
/// deleted.
using OldestDeletions = std::map<TableId, int64_t>;

}  // namespace winnow
