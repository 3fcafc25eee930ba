#include "server/ingest/chunk_cutter.h"

#include <utility>

#include "core/limits.h"

namespace winnow {

std::optional<Chunk> ChunkCutter::consume(std::string_view& bytes) {
  while (!bytes.empty()) {
    const size_t line_end = bytes.find('\n');
    const bool ends_line = line_end != std::string_view::npos;
    const std::string_view piece = ends_line ? bytes.substr(0, line_end + 1) : bytes;
    if (text_.size() - whole_bytes_ + piece.size() > limits::kMaxRowBytes) {
      throw row_too_long();
    }
    text_ += piece;
    bytes.remove_prefix(piece.size());

    if (csv_) {
      follow_quotes(piece);
    }
    line_ += ends_line ? 1 : 0;
    if (!ends_line || place_ == Place::kQuotedCell) {
      continue;
    }

    row_line_ = line_;
    whole_bytes_ = text_.size();
    if (++whole_rows_ == chunk_rows_ || whole_bytes_ >= kChunkBytes) {
      Chunk chunk = take_whole_rows();
      // The next chunk will be much like this one.
      text_.reserve(chunk.text().size() + chunk.text().size() / 8);
      return chunk;
    }
  }
  return std::nullopt;
}

Chunk ChunkCutter::take_whole_rows() {
  text_.resize(std::exchange(whole_bytes_, 0));
  return {std::exchange(text_, {}), std::exchange(chunk_line_, row_line_),
          std::exchange(whole_rows_, 0)};
}

Chunk ChunkCutter::finish() {
  whole_rows_ += text_.size() > whole_bytes_ ? 1 : 0;
  whole_bytes_ = text_.size();
  return take_whole_rows();
}

// As in the reader, a quote is special only at the start of a cell. A doubled quote is taken for
// the end of a quoted cell and the start of another.
void ChunkCutter::follow_quotes(std::string_view piece) {
  while (!piece.empty()) {
    const size_t quote = piece.find('"');
    if (place_ != Place::kQuotedCell) {
      follow_bare_text(piece.substr(0, quote));
    }
    if (quote == std::string_view::npos) {
      return;
    }
    if (place_ != Place::kBareCell) {
      place_ = place_ == Place::kQuotedCell ? Place::kAfterQuote : Place::kQuotedCell;
    }
    piece.remove_prefix(quote + 1);
  }
}

void ChunkCutter::follow_bare_text(std::string_view text) {
  // Only the last two bytes can matter: a delimiter, and a space after it.
  if (text.size() > 2) {
    text.remove_prefix(text.size() - 2);
    place_ = Place::kBareCell;
  }
  for (const char c : text) {
    if (c == csv_->delimiter) {
      place_ = Place::kAfterDelimiter;
    } else if (c == '\n' || (c == ' ' && csv_->is_spaced && place_ == Place::kAfterDelimiter)) {
      place_ = Place::kCellStart;
    } else {
      place_ = Place::kBareCell;
    }
  }
}

Error ChunkCutter::row_too_long() const {
  return at_line(row_line_,
                 Error(sqlstate::kProgramLimitExceeded,
                       "the row is longer than the limit of {} MiB", limits::kMaxRowBytes >> 20)
                     .with_hint(place_ == Place::kQuotedCell ? "A closing quote may be missing."
                                                             : "Lines must end in LF or CRLF."));
}

}  // namespace winnow
