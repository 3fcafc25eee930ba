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

struct CsvDialect {
  char delimiter = ',';
  /// Whether the file is written as "a, b", so that a space after a delimiter is no part of a cell.
  bool is_spaced = false;

  bool operator==(const CsvDialect&) const = default;
};

/// How one file is written: all that is needed to read any chunk of it.
struct FileLayout {
  /// Absent for JSON Lines.
  std::optional<CsvDialect> csv;
  /// The name of each cell of a row. Empty for JSON Lines, and until the first row has been seen.
  std::vector<std::string> names;
  /// The line that holds the names, if one does.
  std::optional<uint64_t> header_line;
};

/// How much of a file detect_layout wants to see.
inline constexpr size_t kHeadBytes = size_t{64} << 10;

/// Tells the format and the dialect from the file's first bytes, and leaves the names empty.
/// Throws 0A000, naming the form, for one that it knows and cannot read.
FileLayout detect_layout(std::string_view head, std::optional<InputFormat> format);

std::string_view without_byte_order_mark(std::string_view text);

/// Both arguments outlive the reader.
std::unique_ptr<RowReader> open_reader(const Chunk& chunk, const FileLayout& layout);

}  // namespace winnow
