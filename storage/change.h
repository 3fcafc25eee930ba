#pragma once

#include <memory>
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

/// Retires all the partitions that the table has at the commit.
struct ClearTable {
  TableId table;
};

/// Their files are written, and not yet synced.
struct AddPartitions {
  TableId table;
  std::vector<std::shared_ptr<const Partition>> partitions;
};

}  // namespace change

/// One step of a commit.
using Change =
    std::variant<change::CreateTable, change::DropTable, change::ClearTable, change::AddPartitions>;

}  // namespace winnow
