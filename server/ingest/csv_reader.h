#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "server/ingest/file_layout.h"
#include "server/ingest/row_reader.h"

namespace winnow {

/// Reads RFC 4180 in the layout's dialect. Every row must have a cell for each of the layout's
/// names. The header and blank rows are skipped, and a quote inside a bare cell is a character
/// like any other.
std::unique_ptr<RowReader> open_csv_reader(const Chunk& chunk, const FileLayout& layout);

struct SampledRow {
  uint64_t line = 0;
  std::vector<std::string> cells;  ///< Trimmed.
};

/// Up to `count` rows of any width, from which to tell a layout. Stops before a malformed row.
std::vector<SampledRow> sample_csv_rows(const Chunk& chunk, CsvDialect dialect, size_t count);

}  // namespace winnow
