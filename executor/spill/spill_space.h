#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/memory.h"

namespace winnow {

class Descriptor;

/// Says when the operators of one statement should move rows to disk, and counts what they keep
/// there. Thread-safe.
class SpillSpace {
 public:
  struct Options {
    std::string_view folder;
    bool is_enabled = true;
    size_t threshold_bytes = 0;  ///< Unless 0, holding this much is too much, whatever is free.
    uint64_t limit_bytes = 0;    ///< Unless 0, the most that may be on disk at a time.
  };

  SpillSpace(const Options& options, const MemoryAccount& memory)
      : options_(options), memory_(memory) {}

  /// Whether an operator that holds this much should hold no more. It may take a third of the
  /// memory that it could have: a table that doubles or a copy of its rows takes the second, and
  /// the third is for the operators around it.
  bool is_too_much(size_t held_bytes) const;
  /// The most that one which holds nothing yet should take.
  size_t share_bytes() const;
  /// About how much to write or read at a time.
  size_t block_bytes() const;

  /// All that has been written, gone by now or not.
  uint64_t written_bytes() const { return written_bytes_; }

 private:
  friend class SpillFile;

  Options options_;
  const MemoryAccount& memory_;
  std::atomic<uint64_t> written_bytes_ = 0;
  std::atomic<uint64_t> kept_bytes_ = 0;
};

/// A file without a name, which therefore outlives neither its owner nor the process. One thread
/// writes it, and then any may read it.
class SpillFile {
 public:
  struct Extent {
    uint64_t offset;
    size_t size;
    uint32_t checksum;
  };

  explicit SpillFile(SpillSpace& space);
  ~SpillFile();

  /// Throws 53400 past the statement's limit, and 53100 if the disk is full.
  Extent append(std::string_view bytes);
  std::shared_ptr<const char[]> read(const Extent& extent) const;

 private:
  SpillSpace& space_;
  std::unique_ptr<Descriptor> descriptor_;  ///< From the first append on.
  uint64_t size_ = 0;
};

/// What the threads of one operator hold. Each may ask about itself at any time.
class Holdings {
 public:
  Holdings(const SpillSpace& space, size_t lane_count) : space_(space), by_lane_(lane_count) {}

  /// Returns what all now hold.
  size_t note(size_t lane, size_t held_bytes);
  /// Notes that too. True if all hold too much, and the lane's part is worth giving up.
  bool is_too_much(size_t lane, size_t held_bytes);

 private:
  const SpillSpace& space_;
  std::vector<size_t> by_lane_;
  std::atomic<size_t> total_bytes_ = 0;
};

}  // namespace winnow
