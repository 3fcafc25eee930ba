#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/vector/vector.h"
#include "storage/encoding/bytes.h"

/// Free text: the lengths, and then the values end to end in frames of zstd. One row costs the
/// decompression of one frame.
namespace winnow {

void put_compressed(std::span<const std::string_view> values, std::string& out);

/// Writes the given rows of `count` to the start of `into`. They may point into the reader's bytes.
void read_compressed(ByteReader& reader, size_t count, Rows rows, Vector& into);

}  // namespace winnow
