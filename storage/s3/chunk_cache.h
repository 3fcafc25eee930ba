#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/files/descriptor.h"

namespace winnow::s3 {

/// Copies of parts of objects, in one file of the local disk. That has no name, so nothing of it
/// outlives the process. The oldest chunk goes first, but one that has been read since its last
/// turn gets another. A disk that fails costs only the copies. Thread-safe.
class ChunkCache {
 public:
  /// A chunk starts at a multiple of this, and only an object's last is shorter.
  static constexpr size_t kChunkBytes = size_t{16} << 10;

  /// With no budget, it does not touch the folder.
  ChunkCache(const std::string& folder, size_t budget_bytes);

  /// Returns whether it had those bytes, which lie within one chunk.
  bool read(const std::string& path, uint64_t offset, std::span<char> into);
  void insert(const std::string& path, uint64_t offset, std::string_view chunk);
  /// Wipes the chunks of the paths that begin so.
  void erase(const std::string& prefix) noexcept;

  size_t used_bytes() const;

 private:
  using Chunks = std::map<uint64_t, size_t>;  ///< From an offset in the object to a slot.
  using Objects = std::map<std::string, Chunks>;

  struct Slot {
    std::optional<Objects::iterator> object;  ///< Nothing while it is free, or being written.
    uint64_t offset = 0;
    size_t size = 0;
    std::atomic<bool> was_read = false;
  };

  // The caller of these two holds mutex_ alone.
  std::optional<size_t> take_slot();
  void wipe(size_t slot) noexcept;

  const size_t slot_count_;
  std::unique_ptr<Descriptor> file_;

  mutable std::shared_mutex mutex_;
  // All guarded by mutex_.
  Objects objects_;
  std::deque<Slot> slots_;
  std::vector<size_t> free_;
  size_t hand_ = 0;
};

}  // namespace winnow::s3
