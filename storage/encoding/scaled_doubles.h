#pragma once

#include <span>
#include <string>

#include "core/vector/vector.h"
#include "storage/encoding/bytes.h"

/// Doubles that began as short decimals, such as 17.52, as packed integers and a power of ten.
namespace winnow {

/// Writes nothing and returns false unless every value comes back with the same bits.
bool try_put_scaled(std::span<const double> values, std::string& out);

/// Writes the given rows of `count` to the start of `into`.
void read_scaled(ByteReader& reader, size_t count, Rows rows, Vector& into);

}  // namespace winnow
