#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "server/ingest/file_layout.h"
#include "server/ingest/row_reader.h"

namespace winnow {

/// Gathers the bytes of one file into chunks of whole rows. Where it cuts depends on the file
/// alone, not on the pieces in which the file arrives. This is the only pass over the input that
/// is not parallel, so it looks for nothing but line ends and quotes.
class ChunkCutter {
 public:
  /// A chunk becomes one batch, and ends with the row that reaches either of these.
  static constexpr size_t kChunkRows = 2048;
  static constexpr size_t kChunkBytes = size_t{1} << 20;

  /// In CSV, a line end between quotes ends no row.
  explicit ChunkCutter(std::optional<CsvDialect> csv, size_t chunk_rows = kChunkRows)
      : csv_(csv), chunk_rows_(chunk_rows) {}

  /// Consumes `bytes` until a chunk is full, or none are left. Throws 54000 at a row that passes
  /// limits::kMaxRowBytes; take_whole_rows then still gives those before it.
  std::optional<Chunk> consume(std::string_view& bytes);

  Chunk take_whole_rows();
  /// All that is left at the end of the file, whose last row needs no line end.
  Chunk finish();

 private:
  enum class Place : uint8_t { kCellStart, kAfterDelimiter, kBareCell, kQuotedCell, kAfterQuote };

  /// Moves `place_` past `piece`, which has no line end but as its last byte.
  void follow_quotes(std::string_view piece);
  /// Moves `place_` past `text`, which lies outside quotes and has none.
  void follow_bare_text(std::string_view text);
  Error row_too_long() const;

  std::optional<CsvDialect> csv_;
  size_t chunk_rows_;
  Place place_ = Place::kCellStart;

  std::string text_;  ///< Whole rows, and then the start of another.
  size_t whole_bytes_ = 0;
  size_t whole_rows_ = 0;

  uint64_t chunk_line_ = 1;
  uint64_t row_line_ = 1;
  uint64_t line_ = 1;
};

}  // namespace winnow
