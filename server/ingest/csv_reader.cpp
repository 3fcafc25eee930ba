#include "server/ingest/csv_reader.h"

#include <algorithm>
#include <span>

#include "core/limits.h"
#include "core/text.h"

namespace winnow {
namespace {

/// Splits rows into cells, knowing nothing of their number.
class CellSplitter {
 public:
  /// `names` go to the cells in their order, as far as they reach.
  CellSplitter(const Chunk& chunk, CsvDialect dialect, std::span<const std::string> names)
      : rest_(chunk.text()),
        dialect_(dialect),
        names_(names),
        has_invalid_text_(find_invalid_text(rest_) != std::string_view::npos),
        next_line_(chunk.first_line()) {}

  /// The next row that is not blank.
  bool next(std::vector<Field>& fields) {
    while (!rest_.empty()) {
      if (read_row(fields)) {
        return true;
      }
    }
    return false;
  }

  uint64_t line() const { return line_; }
  /// The row as it stands in the file.
  std::string_view row() const {
    return trim(from_row_.substr(0, from_row_.size() - rest_.size()));
  }

 private:
  /// Returns whether the row holds anything but space and delimiters.
  bool read_row(std::vector<Field>& fields) {
    line_ = next_line_;
    from_row_ = rest_;
    fields.clear();
    unescaped_.clear();

    bool filled = false;
    do {
      Field& field = fields.emplace_back();
      field.name = fields.size() <= names_.size() ? names_[fields.size() - 1] : std::string_view();
      const bool quoted = rest_.starts_with('"');
      field.text = quoted ? read_quoted_cell(field) : read_bare_cell();
      field.kind = quoted || !field.text.empty() ? FieldKind::kCell : FieldKind::kNull;
      filled = filled || quoted || !trim(field.text).empty();
      if (has_invalid_text_) {
        check_encoding(field);
      }
    } while (read_separator(fields));
    return filled;
  }

  std::string_view read_bare_cell() {
    size_t length = 0;
    while (length < rest_.size() && rest_[length] != dialect_.delimiter && rest_[length] != '\n' &&
           rest_[length] != '\r') {
      ++length;
    }
    const std::string_view cell = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return cell;
  }

  std::string_view read_quoted_cell(const Field& field) {
    bool has_escapes = false;
    size_t closing = rest_.find('"', 1);
    while (closing != std::string_view::npos && rest_.substr(closing + 1).starts_with('"')) {
      has_escapes = true;
      closing = rest_.find('"', closing + 2);
    }
    if (closing == std::string_view::npos) {
      throw malformed(field, "the quoted cell is never closed", rest_.substr(1));
    }

    const std::string_view cell = rest_.substr(1, closing - 1);
    for (size_t at = cell.find('\n'); at != std::string_view::npos; at = cell.find('\n', at + 1)) {
      ++next_line_;
    }
    const std::string_view text = has_escapes ? unescape(cell) : cell;
    rest_.remove_prefix(closing + 1);
    return text;
  }

  std::string_view unescape(std::string_view cell) {
    // The first reservation holds any later row, so the cells before this one never move.
    if (unescaped_.capacity() < rest_.size()) {
      unescaped_.reserve(rest_.size());
    }
    const size_t start = unescaped_.size();
    for (size_t quote = cell.find('"'); quote != std::string_view::npos; quote = cell.find('"')) {
      unescaped_ += cell.substr(0, quote + 1);
      cell.remove_prefix(quote + 2);
    }
    unescaped_ += cell;
    return std::string_view(unescaped_).substr(start);
  }

  /// Returns whether another cell follows in the row.
  bool read_separator(const std::vector<Field>& fields) {
    if (rest_.starts_with(dialect_.delimiter)) {
      if (fields.size() > limits::kMaxTableColumns) {
        throw at_line(line_, Error(sqlstate::kTooManyColumns, "the row has more than {} cells",
                                   limits::kMaxTableColumns));
      }
      rest_.remove_prefix(dialect_.is_spaced && rest_.substr(1).starts_with(' ') ? 2 : 1);
      return true;
    }

    const size_t returns = std::min(rest_.find_first_not_of('\r'), rest_.size());
    rest_.remove_prefix(returns);
    if (rest_.starts_with('\n')) {
      rest_.remove_prefix(1);
      ++next_line_;
    } else if (!rest_.empty() && returns > 0) {
      throw malformed(fields.back(), "a carriage return without a line feed follows the cell",
                      fields.back().text)
          .with_hint("Lines must end in LF or CRLF, and a cell that holds a CR must be quoted.");
    } else if (!rest_.empty()) {
      throw malformed(fields.back(), "text follows the closing quote of the cell",
                      fields.back().text)
          .with_hint("A quote inside a quoted cell must be doubled.");
    }
    return false;
  }

  void check_encoding(const Field& field) const {
    try {
      require_valid_text(field.text);
    } catch (const Error& error) {
      throw located(field,
                    Error(error.state(), "{} in {}", error.message(), quote_for_message(field.text))
                        .with_hint("Text must be UTF-8 without NUL; iconv converts to it."));
    }
  }

  Error malformed(const Field& field, std::string_view fault, std::string_view text) const {
    return located(field,
                   Error(sqlstate::kBadCopyFileFormat, "{}: {}", fault, quote_for_message(text)));
  }

  Error located(const Field& field, const Error& error) const {
    return field.name.empty() ? at_line(line_, error) : at_field(line_, field.name, error);
  }

  std::string_view rest_;
  CsvDialect dialect_;
  std::span<const std::string> names_;
  bool has_invalid_text_;  ///< Somewhere in the chunk. Only then are cells checked one by one.
  uint64_t next_line_;
  uint64_t line_ = 0;
  std::string_view from_row_;  ///< What `rest_` was when the row began.
  std::string unescaped_;      ///< The row's cells that had doubled quotes.
};

class CsvReader final : public RowReader {
 public:
  CsvReader(const Chunk& chunk, const FileLayout& layout)
      : layout_(layout), splitter_(chunk, *layout.csv, layout.names) {}

  bool next(std::vector<Field>& fields) override {
    do {
      if (!splitter_.next(fields)) {
        return false;
      }
    } while (line() == layout_.header_line);

    if (fields.size() != layout_.names.size()) {
      throw at_line(line(), wrong_width(fields.size()));
    }
    if (layout_.header_line && fields.size() > 1 && std::ranges::all_of(fields, is_own_name)) {
      throw at_line(line(), Error(sqlstate::kBadCopyFileFormat, "the row repeats the header")
                                .with_hint("Load files one by one, without joining them first."));
    }
    return true;
  }

  uint64_t line() const override { return splitter_.line(); }

 private:
  static bool is_own_name(const Field& field) {
    return trim(without_byte_order_mark(field.text)) == field.name;
  }

  Error wrong_width(size_t width) const {
    const std::vector<std::string>& names = layout_.names;
    const std::string row = quote_for_message(splitter_.row());
    if (width < names.size()) {
      return Error(sqlstate::kBadCopyFileFormat,
                   "missing data for column {}, as the row has {} of {} cells: {}",
                   quote_for_message(names[width]), width, names.size(), row);
    }
    return Error(sqlstate::kBadCopyFileFormat, "the row has {} cells, and the first row has {}: {}",
                 width, names.size(), row)
        .with_hint("Quote cells that hold the delimiter, and remove any title above the header.");
  }

  const FileLayout& layout_;
  CellSplitter splitter_;
};

}  // namespace

std::unique_ptr<RowReader> open_csv_reader(const Chunk& chunk, const FileLayout& layout) {
  return std::make_unique<CsvReader>(chunk, layout);
}

std::vector<SampledRow> sample_csv_rows(const Chunk& chunk, CsvDialect dialect, size_t count) {
  std::vector<SampledRow> rows;
  CellSplitter splitter(chunk, dialect, {});
  try {
    for (std::vector<Field> fields; rows.size() < count && splitter.next(fields);) {
      SampledRow& row = rows.emplace_back();
      row.line = splitter.line();
      for (const Field& field : fields) {
        row.cells.emplace_back(trim(field.text));
      }
    }
  } catch (const Error&) {
    // The reader reports it, unless an earlier row is bad in another way.
    return rows;
  }
  return rows;
}

}  // namespace winnow
