#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "storage/schema.h"

namespace winnow {

class Partition;

namespace change {

struct CreateTable {
  std::shared_ptr<const TableSchema> schema;
  /// If the name is taken by then, by a table of the same columns, use that table.
  /// Only for a load, which makes no other change to it than to add or replace rows.
  bool may_join_existing = false;
};

struct DropTable {
  TableId table;
};

/// Gives a table a new schema, or a view a new query.
struct AlterTable {
  TableId table;
  std::shared_ptr<const TableSchema> before;  ///< The change fails if it has another by then.
  std::shared_ptr<const TableSchema> after;
};

/// The partitions that a statement found in a table.
struct SeenRows {
  uint64_t clear_count = 0;
  std::vector<PartitionId> partitions;  ///< Ascending.
};

/// Retires partitions.
struct ClearTable {
  TableId table;
  /// If absent, all that the table has at the commit. Otherwise only these, so that rows which
  /// arrive meanwhile stay; and the change fails if another has cleared the table first.
  std::optional<SeenRows> seen = std::nullopt;
  /// For a rewrite, which fails if rows arrive meanwhile, since it has not converted them.
  bool must_leave_empty = false;
};

/// Their files are written, and not yet synced.
struct AddPartitions {
  TableId table;
  std::vector<std::shared_ptr<const Partition>> partitions;
  /// The schema that they were written under, if the table may have been altered since.
  std::shared_ptr<const TableSchema> written_as = nullptr;
};

}  // namespace change

/// One step of a commit.
using Change = std::variant<change::CreateTable, change::DropTable, change::AlterTable,
                            change::ClearTable, change::AddPartitions>;

}  // namespace winnow
