#include "core/vector/heap.h"

#include <algorithm>

namespace winnow {

void Heap::add_chunk(size_t needed_bytes) {
  constexpr size_t kSmallestChunkBytes = 256;
  constexpr size_t kLargestChunkBytes = size_t{32} << 10;
  free_bytes_ =
      std::max(needed_bytes, std::clamp(allocated_bytes_, kSmallestChunkBytes, kLargestChunkBytes));
  auto chunk = allocate_array<char>(free_bytes_);
  next_ = chunk.get();
  owners_.push_back(std::move(chunk));
  allocated_bytes_ += free_bytes_;
}

}  // namespace winnow
