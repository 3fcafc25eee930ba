#pragma once

#include "core/vector/vector.h"

/// The code that uses a value trusts its bytes, as it does those of any value in memory. A scan
/// leaves that to the checksums, since this costs about as much as decoding.
namespace winnow {

/// Both throw XX001 unless each value is one that its type can have: see docs/formats/values.md.
void require_well_formed(const Vector& values);
void require_well_formed(const Value& value);

}  // namespace winnow
