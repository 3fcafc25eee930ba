#pragma once

#include <span>
#include <string>

#include "core/vector/vector.h"
#include "storage/encoding/bytes.h"

/// Numerics as three runs of packed integers: the scales, and the two halves of the digits. Where
/// the scales agree and the digits fit 64 bits, the first and the last run take no space.
namespace winnow {

void put_decimals(std::span<const Decimal> values, std::string& out);

/// Writes the given rows of `count` to the start of `into`.
void read_decimals(ByteReader& reader, size_t count, Rows rows, Vector& into);

/// Throws XX001 unless a numeric can have this scale.
Decimal stored_decimal(Int128 unscaled, int64_t scale);

}  // namespace winnow
