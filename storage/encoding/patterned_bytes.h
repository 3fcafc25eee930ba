#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/vector/vector.h"
#include "storage/encoding/bytes.h"
#include "storage/encoding/tail_screen.h"

/// Identifiers: short values of one length. What they all share is stored once, a position that
/// always holds a lower-case hex digit takes half a byte, and any other position a whole one.
namespace winnow {

/// Writes nothing and returns false where the values have no such shape. Text that is not mostly
/// hex is turned down too, since it compresses better.
bool try_put_patterned(std::span<const std::string_view> values, bool is_text, std::string& out);

/// Writes the given rows of `count` to the start of `into`. They may point into the reader's bytes.
void read_patterned(ByteReader& reader, size_t count, Rows rows, Vector& into);

/// Those of `count` that pass the screen, or nothing if their tails are not stored in one piece.
std::optional<Selection> screen_patterned(ByteReader reader, size_t count,
                                          const TailScreen& screen);

}  // namespace winnow
