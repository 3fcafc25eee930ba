#pragma once

#include "storage/encoding/distinct_column.h"
#include "storage/format/manifest.h"
#include "storage/format/pieces.h"

namespace winnow {

/// One column's part of data.hdx, and its entry in the manifest but for the offsets.
struct EncodedColumn {
  StoredColumn stored;
  PieceRun pieces;
};

/// Chooses among a dictionary for the column, one for a block, and none.
EncodedColumn encode_column(const ColumnSchema& schema, const DistinctColumn& column);

}  // namespace winnow
