#pragma once

#include "core/vector/dense_bitmap.h"
#include "storage/encoding/block_codec.h"
#include "storage/encoding/tail_screen.h"

namespace winnow {

/// Tests for a set of keys that can be put to values as they are stored. Either may be null.
struct BlockScreens {
  const TailScreen* tails = nullptr;
  const DenseBitmap* integers = nullptr;

  bool is_empty() const { return !tails && !integers; }
};

/// Leaves in `rows` those whose values pass, and decodes none. Returns false, having done nothing,
/// unless the block is packed integers near the bitmap's, or has its own dictionary of identifiers,
/// of which few pass.
bool screen_block(const EncodedBlock& block, const BlockScreens& screens, Selection& rows);

}  // namespace winnow
