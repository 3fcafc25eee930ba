#pragma once

#include "server/ingest/file_layout.h"
#include "server/ingest/row_reader.h"
#include "storage/schema.h"

namespace winnow {

/// Decides whether the first row of a CSV file is a header, and fills in the layout's names. Does
/// nothing if `chunk` has no row. `table` is null if the file is to make one.
///
/// Data taken for a header would be lost, whereas a header taken for data is there for all to see.
/// So a first row is data unless something speaks for a header.
void name_cells(const Chunk& chunk, const TableSchema* table, FileLayout& layout);

}  // namespace winnow
