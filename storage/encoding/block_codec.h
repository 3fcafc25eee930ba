#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/vector/vector.h"
#include "storage/encoding/tail_screen.h"

/// The encodings of a column block, and how they nest: see docs/formats/data.md.
namespace winnow {

/// Writes a flat vector, a value for each row, in whichever encoding suits its values.
void put_values(const Vector& values, std::string& out);
/// Writes a dictionary of the block's own, and a position in it for each row.
void put_dictionary(const Vector& entries, std::span<const int64_t> codes, std::string& out);
/// Writes a position in the column's dictionary for each row.
void put_shared_codes(std::span<const int64_t> codes, std::string& out);

/// What one of the put functions wrote, with what is needed to read it.
struct EncodedBlock {
  std::string_view bytes;
  std::shared_ptr<const void> owner;  ///< Of the bytes, which decoded values may point into.
  Type type;
  size_t row_count = 0;
  const Vector* shared_dictionary = nullptr;
  const EncodedBlock* undecoded_dictionary = nullptr;  ///< In its place.
};

/// A vector of just the given rows, at a cost that follows their number where the encoding allows.
Vector decode_block(const EncodedBlock& block, Rows rows);

/// Leaves in `rows` those whose values pass the screen, and decodes none. Returns false, having
/// done nothing, unless the block has its own dictionary of identifiers, of which few pass.
bool screen_block(const EncodedBlock& block, const TailScreen& screen, Selection& rows);

/// For all the rows, their text with zeros in place of each run of digits, if the block is stored
/// in that way. Far quicker than the text itself.
std::optional<Vector> decode_templates(const EncodedBlock& block);

}  // namespace winnow
