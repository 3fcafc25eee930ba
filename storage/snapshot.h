#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "storage/change.h"
#include "storage/partition_list.h"
#include "storage/schema.h"

namespace winnow {

struct Table {
  std::shared_ptr<const TableSchema> schema;
  PartitionList partitions;
  /// How often it has been cleared since the server started.
  uint64_t clear_count = 0;
  /// Above that of every partition that it has had since then.
  uint64_t next_place = 0;
  /// The last commit since then that deleted rows, other than by expiry.
  uint64_t last_deletion = 0;
  /// The last column since then to lose its absent value. Rows that lack it can no longer land.
  ColumnId last_required_column = 0;

  uint64_t live_count() const;

  /// Whether every partition is known to have the column.
  bool stores_everywhere(ColumnId column) const;
};

/// The database at one commit. Immutable once shared. Holding it, or one of its tables, keeps the
/// files of their partitions on the disk.
struct Snapshot {
  uint64_t commit_number = 0;
  /// In a cluster, the lease under which this server keeps those files: see Database.
  uint64_t lease = 0;
  std::map<std::string, std::shared_ptr<const Table>, std::less<>> tables;

  /// Both give null where there is no such table.
  std::shared_ptr<const Table> find(std::string_view name) const;
  std::shared_ptr<const Table> find(TableId id) const;

  /// The views that name the table, or read that column of it, and then those that name them.
  std::vector<std::shared_ptr<const TableSchema>> dependent_views(
      TableId table, std::optional<ColumnId> column) const;

  /// Throws 42P07 for a name that is taken, 23502 for NOT NULL over a NULL, and 40001 for a change
  /// that another has overtaken.
  void apply(const Change& change);
  /// Throws 40001 if a view has lost what it reads. That may be so between the changes of one
  /// transaction, and after the last only if they have met those of another.
  void require_sound_views() const;
};

}  // namespace winnow
