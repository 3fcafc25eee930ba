#pragma once

#include <span>
#include <vector>

#include "executor/spill/spilled_rows.h"

namespace winnow {

/// Rows on disk, dealt so that those with equal keys are together. Each partition has a lane's rows
/// in the order in which they were added.
class HashPartitions {
 public:
  static constexpr size_t kCount = 64;

  /// The partition of each of `rows`. A partition that is still too large is dealt again at the
  /// next `level`, which parts the keys in another way.
  static std::vector<uint8_t> choose(std::span<const Vector> keys, Rows rows, uint32_t level);

  HashPartitions(std::vector<Type> types, const ExecutionContext& context);

  /// `partitions` has an entry for each of `rows`. Calls for different lanes may overlap.
  void add(const Batch& batch, Rows rows, std::span<const uint8_t> partitions, size_t lane);
  std::vector<SpilledRows> finish();

 private:
  std::vector<Type> types_;
  SpillSpace& space_;
  std::vector<std::vector<SpillWriter>> lanes_;  ///< Each is empty until it is used.
};

}  // namespace winnow
