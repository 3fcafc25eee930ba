#pragma once

#include <memory>

#include "server/ingest/row_reader.h"

namespace winnow {

/// Reads one JSON object from each line that is not blank. Each line is parsed alone, so that a
/// bad one takes no neighbour with it. Numbers and nested values keep their text as written.
std::unique_ptr<RowReader> open_json_lines_reader(const Chunk& chunk);

}  // namespace winnow
