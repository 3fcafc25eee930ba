#pragma once

#include <cstdint>
#include <span>

#include "core/memory.h"
#include "functions/function.h"

namespace winnow {

struct RowRange {
  uint32_t first = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - first; }
  bool operator==(const RowRange&) const = default;
};

/// One application of a function to some whole partitions of a window, whose rows are in order.
struct WindowCall {
  std::span<const Vector> arguments;
  // Each has an entry for every row.
  std::span<const RowRange> partitions;
  std::span<const RowRange> peers;
  std::span<const RowRange> frames;
  Type result_type;
  const FunctionContext& context;

  uint32_t size() const { return static_cast<uint32_t>(partitions.size()); }
};

/// The aggregate of each row's frame, counting only `rows`.
Vector aggregate_frames(const Function& aggregate, const WindowCall& call, Rows rows,
                        MemoryAccount& memory);

}  // namespace winnow
