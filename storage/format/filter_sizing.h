#pragma once

#include <cstddef>

#include "config/settings.h"
#include "storage/format/manifest.h"

namespace winnow {

/// The smallest filter that holds `key_count` keys at the target rate or, if that would pass the
/// cap, the best one within it.
FilterShape size_filter(size_t key_count, const PartitionBloomSettings& settings);

/// The most keys for which size_filter meets the target.
size_t filter_capacity(const PartitionBloomSettings& settings);

}  // namespace winnow
