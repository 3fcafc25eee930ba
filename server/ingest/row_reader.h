#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace winnow {

/// Whole rows of a file, which any thread can read without the rest.
class Chunk {
 public:
  /// This many bytes past the text may be read, as SIMD parsers do.
  static constexpr size_t kPaddingBytes = 64;

  /// `row_count` is a hint for reserving memory.
  Chunk(std::string text, uint64_t first_line, size_t row_count);

  std::string_view text() const { return {padded_.data(), padded_.size() - kPaddingBytes}; }
  uint64_t first_line() const { return first_line_; }
  size_t row_count() const { return row_count_; }

 private:
  std::string padded_;
  uint64_t first_line_;
  size_t row_count_;
};

/// What the file's syntax says about a value.
enum class FieldKind : uint8_t {
  kNull,
  kCell,     ///< Nothing: only its looks tell what a CSV cell is.
  kString,   ///< A JSON string, which is no number even if it is all digits.
  kLiteral,  ///< A JSON number, true or false.
  kNested,   ///< A JSON object or array.
};

/// One value of a row. Its name and text are valid UTF-8 without NUL, and free of escapes.
struct Field {
  std::string_view name;
  std::string_view text;
  FieldKind kind = FieldKind::kNull;
};

/// Reads the rows of one chunk, which outlives it. Inference and conversion see every format
/// through this.
class RowReader {
 public:
  virtual ~RowReader() = default;

  /// Replaces `fields` with those of the next row, which are valid until the next call. Returns
  /// false after the last row. A malformed row throws, with its line.
  virtual bool next(std::vector<Field>& fields) = 0;
  /// The line on which the row that was read last begins.
  virtual uint64_t line() const = 0;
};

/// `error` with its place in the file before the message.
Error at_line(uint64_t line, Error error);
Error at_field(uint64_t line, std::string_view name, Error error);

/// The refusal of a row that has two values for one column.
Error repeated_field(uint64_t line, const Field& field);

}  // namespace winnow
