#pragma once

#include <optional>
#include <vector>

#include "core/spark/bloom_filter.h"
#include "core/vector/dense_bitmap.h"
#include "executor/pipeline.h"
#include "storage/encoding/tail_screen.h"

/// Tests for a set of keys that are smaller and quicker than its hash table. Each is built from a
/// flat vector of distinct keys, NULL among them or not, or not at all if there is no memory for
/// it. `keep` leaves the rows whose values pass. Any thread may call it.
namespace winnow {

/// Nothing unless the keys are integers, and close together.
std::optional<DenseBitmap> build_dense_bitmap(const Vector& keys, MemoryReservation& memory);

/// bloom_filter_agg(xxhash64(key)), of a size that is a power of two.
class KeyBloom {
 public:
  static std::optional<KeyBloom> build(const Vector& keys, MemoryReservation& memory,
                                       const ExecutionContext& context);

  void keep(const Vector& values, Selection& rows) const;

 private:
  explicit KeyBloom(const spark::BloomShape& shape) : filter_(shape) {}

  spark::BloomFilter filter_;
};

/// One bit for each key, by a quick hash. It stands in front of the hash table, whose search
/// for an absent key ends at a branch that cannot be predicted.
class HashScreen {
 public:
  static std::optional<HashScreen> build(const Vector& keys, MemoryReservation& memory);

  /// `values` is flat.
  void keep(const Vector& values, Selection& rows) const;

 private:
  std::vector<uint32_t> positions_of(const Vector& values, Rows rows) const;

  int shift_ = 0;
  std::vector<uint32_t> words_;
};

/// Nothing unless the keys are bytes.
std::optional<TailScreen> build_tail_screen(const Vector& keys, MemoryReservation& memory);

}  // namespace winnow
