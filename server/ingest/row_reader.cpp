#include "server/ingest/row_reader.h"

#include <utility>

namespace winnow {

Chunk::Chunk(std::string text, uint64_t first_line, size_t row_count)
    : padded_(std::move(text)), first_line_(first_line), row_count_(row_count) {
  padded_.append(kPaddingBytes, '\0');
}

Error at_line(uint64_t line, Error error) {
  return std::move(error).within(fmt::format("line {}", line));
}

Error at_field(uint64_t line, std::string_view name, Error error) {
  return std::move(error).within(fmt::format("line {}, column {}", line, quote_for_message(name)));
}

Error repeated_field(uint64_t line, const Field& field) {
  return at_field(line, field.name,
                  Error(sqlstate::kDuplicateColumn, "the row has a second value for the column: {}",
                        quote_for_message(field.text)));
}

}  // namespace winnow
