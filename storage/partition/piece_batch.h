#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/vector/selection.h"
#include "storage/partition/partition.h"

namespace winnow {

/// Pieces of partitions' files, fetched in one batch of reads or found in the store's cache.
///
/// The cache holds extents: runs of neighbouring pieces whose checksums have matched. One is read
/// whole, and kept, only where that costs little more than the pieces that are wanted of it. So a
/// look-up reads just what it needs, and what a scan or a join has read is there for the next. The
/// exception is a small partition's index, for which opening the file is most of the cost.
class PieceBatch {
 public:
  enum class File : uint8_t { kIndex, kData };

  struct Piece {
    std::string_view content;
    const std::shared_ptr<char[]>& owner;
  };

  /// Without `fills_cache` it uses what the cache has, and adds nothing.
  explicit PieceBatch(bool fills_cache = true) : fills_cache_(fills_cache) {}

  void reserve(size_t piece_count);
  /// `offsets` are those of a run of pieces and then of its end, and `wanted` picks among them.
  /// Returns the position in the batch of the first, which the others follow. The partitions of a
  /// batch share a store.
  size_t add(const Partition& partition, File file, std::span<const uint64_t> offsets, Rows wanted);
  /// One piece, in memory of its own, for what may be kept long after the rest.
  size_t add_alone(const Partition& partition, File file, std::span<const uint64_t> offsets);
  /// Once, after the last add.
  void read();

  /// Both start to bring a piece that was found in the cache near the processor: all of it, or its
  /// head and the places where `rows` would lie if all `row_count` took the same room.
  void prefetch(size_t position) const;
  void prefetch(size_t position, Rows rows, size_t row_count) const;

  /// Throws XX001 if it is damaged.
  Piece open(size_t position) const;
  /// Of the pieces that were wanted, cached or not.
  size_t wanted_bytes() const { return wanted_bytes_; }

 private:
  /// Neighbouring pieces, as they lie in a file.
  struct Stretch {
    const Partition* partition;
    File file;
    std::span<const uint64_t> offsets;
    std::shared_ptr<char[]> owner = nullptr;  ///< Null if they are to share one buffer.
    char* bytes = nullptr;
    bool is_verified = false;
    bool is_for_cache = false;

    size_t size() const { return offsets.back() - offsets.front(); }
    std::string_view piece(size_t number) const;
    uint64_t number_in_cache() const { return 2 * offsets.front() + static_cast<uint64_t>(file); }
  };

  struct Place {
    size_t stretch;
    size_t piece;
  };

  /// Returns whether the extent is in the cache, or is to be read for it.
  bool try_cache(Stretch& extent, size_t needed_bytes, bool may_fill);
  static void verify_and_keep(Stretch& extent);
  /// Empty if it has just been read, or if there is no such piece.
  std::string_view cold_bytes(size_t position) const;

  bool fills_cache_;
  std::vector<Stretch> stretches_;
  std::vector<Place> places_;
  std::shared_ptr<char[]> shared_buffer_;
  size_t shared_bytes_ = 0;
  size_t wanted_bytes_ = 0;
};

}  // namespace winnow
