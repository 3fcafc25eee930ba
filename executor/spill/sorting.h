#pragma once

#include <optional>
#include <vector>

#include "executor/rows/top_rows.h"

namespace winnow {

/// A pipeline's rows in some order, with ties in the pipeline's.
struct SortedRows {
  std::optional<CollectedRows> held = std::nullopt;
  std::vector<uint32_t> positions = {};  ///< In those.
  MorselReader spilled = nullptr;        ///< Gives them instead, if they were too many to hold.
};

SortedRows sort_rows(const Pipeline& pipeline, const std::vector<Type>& types,
                     const RowOrder& order, const ExecutionContext& context);
/// If they spill, rows that are not wanted may be among them.
SortedRows sort_top_rows(const Pipeline& pipeline, const std::vector<Type>& types,
                         const TopRows& wanted, const ExecutionContext& context);

}  // namespace winnow
