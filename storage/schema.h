#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/types/composite.h"
#include "core/types/type.h"

namespace winnow {

/// Ids are never reused: those of tables and partitions in a database, those of columns in a table.
using TableId = uint64_t;
using PartitionId = uint64_t;
using ColumnId = uint32_t;

/// The hidden column of every table.
inline constexpr std::string_view kPartitionIdColumn = "_partition_id";
inline constexpr ColumnId kPartitionIdColumnId = 0;

struct ColumnSchema {
  ColumnId id = 0;
  std::string name;
  Type type;
  bool indexed = false;
  bool not_null = false;
  std::optional<TypeModifier> modifier = std::nullopt;

  bool operator==(const ColumnSchema&) const = default;
};

struct TableSchema {
  TableId id = 0;
  std::string name;
  std::vector<ColumnSchema> columns;
  /// The column that each partition is sorted by.
  std::optional<ColumnId> time_column;
  /// Overrides partition_bloom.false_rate_pct.
  std::optional<double> false_rate_pct;

  /// The position in `columns` of the column with this id.
  std::optional<size_t> position_of(ColumnId column) const;
};

/// Whether columns of `type` get a filter and an index, unless declared NOT INDEXED.
constexpr bool is_indexable(Type type) {
  return type.is_integer() || type.is_string() || type == kUuid || type == kInet || type == kCidr;
}

/// What manifests and the catalog hold for a type, and Type::from_number reads.
constexpr uint8_t number_of(Type type) {
  return static_cast<uint8_t>(Composite::tag_of(type));
}

/// A table as CREATE TABLE or a load asks for it.
struct TableDefinition {
  struct Column {
    std::string name;
    Type type;
    bool not_indexed = false;
    bool not_null = false;
    std::optional<TypeModifier> modifier = std::nullopt;
  };

  std::string name;
  std::vector<Column> columns;
  /// If absent, the first timestamp column.
  std::optional<std::string> time_column;
  std::optional<double> false_rate_pct;
};

/// Checks the definition and numbers its columns. The table's id is left to the caller.
TableSchema make_schema(const TableDefinition& definition);

}  // namespace winnow
