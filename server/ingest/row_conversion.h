#pragma once

#include <cstddef>

#include "core/vector/vector.h"
#include "functions/expression/expression.h"
#include "server/ingest/row_reader.h"
#include "storage/schema.h"

namespace winnow {

/// The table that rows are converted for.
struct LoadTarget {
  TableSchema table;
  /// Whether this load chose the columns. Nobody asked for their types then, so a value that a type
  /// would alter, as bigint would 007, is refused.
  bool is_inferred = false;
  /// For fields that a row lacks: one for each column, null where there is none. Or none at all.
  Expressions defaults = {};
  FunctionContext functions = {};
};

/// The reader's rows in the table's columns, matched by name. The batch owns its bytes. The first
/// bad row throws, with its line, column and value.
Batch convert_rows(RowReader& reader, const LoadTarget& target, size_t expected_rows);

}  // namespace winnow
