#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "storage/schema.h"

namespace winnow {

/// A server of a cluster, as it last described itself. Times are in microseconds since 1970.
struct Member {
  uint64_t id = 0;
  std::string name;
  int64_t joined_at = 0;
  int64_t renewed_at = 0;
  uint64_t renewals = 0;
  uint64_t commit_number = 0;                ///< The last that it has seen.
  std::vector<PartitionId> held_partitions;  ///< Retired ones that it has open.
  uint64_t leftovers = 0;  ///< Partitions that it never committed, and has failed to remove.
  bool is_self = false;
};

/// Something that other servers leave to this one, for as long as a copy of it lives.
using Claim = std::shared_ptr<const void>;

}  // namespace winnow
