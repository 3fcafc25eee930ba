#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/vector/vector.h"
#include "storage/encoding/bytes.h"

/// Messages that a few format strings wrote. A value's template is its text with a `0` for each
/// number. The templates are stored once, and the numbers as integers.
namespace winnow {

/// Writes nothing and returns false where the values have too many templates.
bool try_put_templated(std::span<const std::string_view> values, std::string& out);

/// Writes the given rows of `count` to the start of `into`.
void read_templated(ByteReader& reader, size_t count, Rows rows, Vector& into);

/// The templates of all `count` rows, as a dictionary, which may point into the reader's bytes.
Vector read_templates(ByteReader& reader, size_t count, Type type);

}  // namespace winnow
