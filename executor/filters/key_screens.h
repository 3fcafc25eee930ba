#pragma once

#include <span>
#include <vector>

#include "storage/encoding/tail_screen.h"
#include "storage/pruning/pruning_condition.h"

namespace winnow {

/// The identifiers that a scan's own filters seek in a column, as a test for stored blocks. It
/// passes a few other rows too.
struct KeyScreen {
  size_t column;
  TailScreen tails;
};

/// One for each of `columns` that holds text, UUIDs or addresses, and in which every wanted row
/// must have one of some keys.
std::vector<KeyScreen> make_key_screens(const PruningCondition& condition,
                                        std::span<const ColumnSchema> columns);

}  // namespace winnow
