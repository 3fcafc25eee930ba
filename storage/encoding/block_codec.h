#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/vector/vector.h"
#include "storage/encoding/member_path.h"

/// The encodings of a column block, and how they nest: see docs/formats/data.md.
namespace winnow {

/// Whether bytes that have so many distinct values are better off with a dictionary.
inline bool does_dictionary_pay(size_t distinct_count, size_t value_count) {
  return 4 * distinct_count <= 3 * value_count;
}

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
  /// Whether the values that the decoder itself must look into may be taken to be well formed.
  bool is_trusted = false;
};

/// A vector of just the given rows, at a cost that follows their number where the encoding allows.
Vector decode_block(const EncodedBlock& block, Rows rows);

/// Values that had to be decoded whole for the sake of one member, and may hold the next as well.
struct DecodedPart {
  const char* start;
  Selection rows;
  Vector values;
};
using DecodedParts = std::vector<DecodedPart>;

/// What narrow_to_member makes of decode_block's values. Of split objects it decodes no other
/// member. `decoded` serves all the calls for one block.
Vector decode_member(const EncodedBlock& block, Rows rows, MemberPath path, DecodedParts& decoded);

/// For all the rows, their text with zeros in place of each run of digits, if the block is stored
/// in that way. Far quicker than the text itself.
std::optional<Vector> decode_templates(const EncodedBlock& block);

}  // namespace winnow
