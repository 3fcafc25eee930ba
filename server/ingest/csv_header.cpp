#include "server/ingest/csv_header.h"

#include <algorithm>
#include <set>
#include <span>

#include "core/text.h"
#include "server/ingest/column_names.h"
#include "server/ingest/csv_reader.h"
#include "server/ingest/value_shape.h"

namespace winnow {
namespace {

constexpr size_t kSampledRows = 200;

using Sample = std::span<const SampledRow>;

bool is_hex_id(std::string_view cell) {
  constexpr size_t kShortestId = 8;
  return cell.size() >= kShortestId &&
         std::ranges::all_of(cell, [](char c) { return hex_digit_value(c) >= 0 || c == '-'; });
}

/// Whether nobody would name a column so: a number, a time, an id, an address or a path.
bool is_value(std::string_view cell) {
  const bool has_letters = std::ranges::any_of(cell, is_letter);
  const bool has_digits = std::ranges::any_of(cell, is_digit);
  return (has_digits && !has_letters) || is_hex_id(cell) || cell.starts_with('/') ||
         cell.starts_with('{') || cell.find("://") != std::string_view::npos ||
         cell.find('@', 1) != std::string_view::npos ||
         shape_of({.name = {}, .text = cell, .kind = FieldKind::kCell}) != Shape::kOther;
}

/// The same for web-1 and web-22.
std::string pattern_of(std::string_view cell) {
  std::string pattern;
  for (const char c : cell) {
    if (!is_digit(c) || !pattern.ends_with('0')) {
      pattern += is_digit(c) ? '0' : c;
    }
  }
  return pattern;
}

/// Positive if the first cell of the column looks like its name, and negative if like the others.
int vote_for_header(Sample rows, size_t column) {
  const std::vector<std::string>& first = rows.front().cells;
  if (std::ranges::none_of(first[column], [](char c) { return is_letter(c) || (c & 0x80) != 0; })) {
    return 0;
  }

  const std::string pattern = pattern_of(first[column]);
  size_t filled = 0;
  size_t values = 0;
  for (const SampledRow& row : rows.subspan(1)) {
    if (column >= row.cells.size() || row.cells[column].empty() || row.cells == first) {
      continue;
    }
    if (pattern_of(row.cells[column]) == pattern) {
      return -1;
    }
    ++filled;
    values += is_value(row.cells[column]) ? 1 : 0;
  }
  return (2 * values > filled ? 1 : 0) + (suggests_name(first[column]) ? 1 : 0);
}

bool starts_with_header(Sample rows) {
  const std::vector<std::string>& first = rows.front().cells;
  if (std::ranges::any_of(first, is_value)) {
    return false;
  }
  int votes = 0;
  for (size_t column = 0; column < first.size(); ++column) {
    votes += vote_for_header(rows, column);
  }
  return votes > 0;
}

/// A spreadsheet pads a title with delimiters, so that its width does not give it away.
void refuse_title(Sample rows) {
  const auto is_title = [](const SampledRow& row) {
    const size_t empty = std::ranges::count(row.cells, "");
    return empty > 0 && row.cells.size() - empty <= (row.cells.size() > 3 ? 2U : 1U);
  };
  const Sample below(std::ranges::find_if_not(rows, is_title), rows.end());
  if (below.size() < rows.size() && below.size() > 1 && starts_with_header(below)) {
    throw at_line(rows.front().line,
                  Error(sqlstate::kBadCopyFileFormat, "a title stands above the header on line {}",
                        below.front().line)
                      .with_hint("Remove the lines above the header."));
  }
}

/// The columns that a file without a header fills, in its order.
std::vector<std::string> positional_names(const TableSchema& table) {
  const std::optional<size_t> derived = find_derived_time(table);
  std::vector<std::string> names;
  for (size_t position = 0; position < table.columns.size(); ++position) {
    if (position != derived) {
      names.push_back(table.columns[position].name);
    }
  }
  return names;
}

bool starts_with_header(Sample rows, const TableSchema& table) {
  const std::vector<std::string>& first = rows.front().cells;
  const auto is_column = [&](const std::string& cell) {
    return find_column(table, cell).has_value();
  };
  if (std::ranges::all_of(first, is_column) || starts_with_header(rows)) {
    return true;
  }
  // A misspelt header must not pass for a row of a table that has names of its own.
  const bool has_own_names = table.columns.front().name != name_for_position(0);
  return has_own_names &&
         (std::ranges::any_of(first, is_column) || std::ranges::none_of(first, is_value));
}

std::vector<std::string> names_in_header(const SampledRow& header, const TableSchema* table) {
  std::vector<std::string> names;
  std::set<std::string> columns;
  for (const std::string& cell : header.cells) {
    std::string column = names.emplace_back(cell.empty() ? name_for_position(names.size()) : cell);
    if (table) {
      const std::optional<size_t> position = find_column(*table, column);
      if (!position) {
        throw at_line(header.line, Error(sqlstate::kUndefinedColumn,
                                         "the header names {}, which is no column of table {}",
                                         quote_for_message(column), quote_for_message(table->name))
                                       .with_hint("If this row is data, put a header above it."));
      }
      column = table->columns[*position].name;
    }
    if (!columns.insert(column).second) {
      throw at_line(header.line,
                    Error(sqlstate::kDuplicateColumn, "the header names column {} twice",
                          quote_for_message(column)));
    }
  }
  return names;
}

std::vector<std::string> names_without_header(const SampledRow& first, const TableSchema* table) {
  std::vector<std::string> names;
  if (!table) {
    while (names.size() < first.cells.size()) {
      names.push_back(name_for_position(names.size()));
    }
    return names;
  }

  names = positional_names(*table);
  if (names.size() != first.cells.size()) {
    throw at_line(first.line,
                  Error(sqlstate::kBadCopyFileFormat,
                        "the row has {} cells and is no header, and table {} has {} columns",
                        first.cells.size(), quote_for_message(table->name), names.size())
                      .with_hint("Put a header above it that names its columns."));
  }
  return names;
}

}  // namespace

void name_cells(const Chunk& chunk, const TableSchema* table, FileLayout& layout) {
  const std::vector<SampledRow> rows = sample_csv_rows(chunk, *layout.csv, kSampledRows);
  if (rows.empty()) {
    return;
  }

  refuse_title(rows);
  if (table ? starts_with_header(rows, *table) : starts_with_header(rows)) {
    layout.names = names_in_header(rows.front(), table);
    layout.header_line = rows.front().line;
  } else {
    layout.names = names_without_header(rows.front(), table);
  }
}

}  // namespace winnow
