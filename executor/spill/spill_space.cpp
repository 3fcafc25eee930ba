#include "executor/spill/spill_space.h"

#include <algorithm>
#include <utility>

#include "core/hash.h"
#include "core/vector/heap.h"
#include "storage/files/descriptor.h"

namespace winnow {
namespace {

constexpr size_t kBlockBytes = size_t{64} << 10;
/// The memory of an operator is one of this many parts of what is open to it.
constexpr size_t kShares = 3;

}  // namespace

bool SpillSpace::is_too_much(size_t held_bytes) const {
  if (!options_.is_enabled) {
    return false;
  }
  if (options_.threshold_bytes > 0 && held_bytes >= options_.threshold_bytes) {
    return true;
  }
  // Less than a block is not worth a file.
  return held_bytes > kBlockBytes && (kShares - 1) * held_bytes > memory_.free_bytes();
}

size_t SpillSpace::share_bytes() const {
  const size_t share = memory_.free_bytes() / kShares;
  return options_.threshold_bytes > 0 ? std::min(share, options_.threshold_bytes) : share;
}

// The list of blocks is not charged, so under a tiny threshold they grow with what is written.
size_t SpillSpace::block_bytes() const {
  constexpr size_t kBlocksPerDoubling = 256;
  return options_.threshold_bytes == 0
             ? kBlockBytes
             : std::clamp<size_t>(written_bytes_ / kBlocksPerDoubling,
                                  std::min(kBlockBytes, options_.threshold_bytes), kBlockBytes);
}

SpillFile::SpillFile(SpillSpace& space) : space_(space) {}

SpillFile::~SpillFile() {
  space_.kept_bytes_ -= size_;
}

SpillFile::Extent SpillFile::append(std::string_view bytes) {
  const uint64_t offset = std::exchange(size_, size_ + bytes.size());
  const uint64_t kept = space_.kept_bytes_ += bytes.size();
  if (const uint64_t limit = space_.options_.limit_bytes; limit > 0 && kept > limit) {
    throw Error(sqlstate::kConfigurationLimitExceeded,
                "the statement's rows fit neither in its memory nor in max_query_spill, which is "
                "{} bytes of disk",
                limit)
        .exceeding("max_query_spill");
  }
  if (!descriptor_) {
    descriptor_ = open_nameless(space_.options_.folder);
  }
  descriptor_->append(bytes);
  space_.written_bytes_ += bytes.size();
  return {offset, bytes.size(), checksum(bytes, offset)};
}

std::shared_ptr<const char[]> SpillFile::read(const Extent& extent) const {
  std::shared_ptr<char[]> bytes = allocate_array<char>(extent.size);
  descriptor_->read(extent.offset, {bytes.get(), extent.size});
  if (checksum({bytes.get(), extent.size}, extent.offset) != extent.checksum) {
    throw Error(sqlstate::kIoError,
                "the disk gave back other bytes than the statement had spilled");
  }
  return bytes;
}

size_t Holdings::note(size_t lane, size_t held_bytes) {
  return total_bytes_ += held_bytes - std::exchange(by_lane_[lane], held_bytes);
}

bool Holdings::is_too_much(size_t lane, size_t held_bytes) {
  const size_t total = note(lane, held_bytes);
  return 2 * by_lane_.size() * held_bytes >= total && space_.is_too_much(total);
}

}  // namespace winnow
