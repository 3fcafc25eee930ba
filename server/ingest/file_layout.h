#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/ingest/row_reader.h"

namespace winnow {

enum class InputFormat : uint8_t { kJsonLines, kCsv, kTsv };

/// From "ndjson", "jsonl", "json", "csv" or "tsv". Throws 22023 for any other name.
InputFormat parse_input_format(std::string_view name);

/// How one file is written: all that is needed to read any chunk of it.
struct FileLayout {
  /// What separates the cells. JSON Lines has none.
  std::optional<char> delimiter;
  /// The name of each cell of a row. Empty for JSON Lines, and until the first row has been seen.
  std::vector<std::string> names;
  /// The line that holds the names, if one does.
  std::optional<uint64_t> header_line;
};

/// How much of a file detect_layout wants to see.
inline constexpr size_t kHeadBytes = size_t{64} << 10;

/// Tells the format and the delimiter from the file's first bytes, and leaves the names empty.
/// Throws 0A000, naming the form, for one that it knows and cannot read.
FileLayout detect_layout(std::string_view head, std::optional<InputFormat> format);

std::string_view without_byte_order_mark(std::string_view text);

/// Both arguments outlive the reader.
std::unique_ptr<RowReader> open_reader(const Chunk& chunk, const FileLayout& layout);

}  // namespace winnow
