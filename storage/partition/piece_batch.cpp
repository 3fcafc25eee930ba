#include "storage/partition/piece_batch.h"

#include <algorithm>
#include <utility>

#include "core/vector/heap.h"
#include "storage/format/pieces.h"

namespace winnow {
namespace {

constexpr size_t kExtentPieces = 16;

/// A reader that wants fewer of a run is taken for a look-up.
constexpr size_t kFewestPiecesToFill = 4;
/// Reading this many more costs about as much as another system call.
constexpr size_t kSpareBytes = 12 << 10;

/// A full cache takes one extent in this many. If it took all, a scan that is larger than it would
/// push out each before its next use, and pay for keeping them all the same.
constexpr size_t kOffersPerEviction = 16;

/// What the cache spends on an extent besides its bytes.
constexpr size_t kEntryBytes = 160;

constexpr size_t kLineBytes = 64;
/// By then the processor has seen the pattern.
constexpr size_t kMostPrefetchedBytes = 4096;

const std::string& path_of(const Partition& partition, PieceBatch::File file) {
  return file == PieceBatch::File::kIndex ? partition.paths().index : partition.paths().data;
}

}  // namespace

std::string_view PieceBatch::Stretch::piece(size_t number) const {
  return {bytes + (offsets[number] - offsets.front()), offsets[number + 1] - offsets[number]};
}

void PieceBatch::reserve(size_t piece_count) {
  stretches_.reserve(piece_count);
  places_.reserve(piece_count);
}

size_t PieceBatch::add(const Partition& partition, File file, std::span<const uint64_t> offsets,
                       Rows wanted) {
  const size_t first_position = places_.size();
  const bool is_small_index = file == File::kIndex && offsets.size() - 1 <= kExtentPieces;
  const bool may_fill = fills_cache_ && (wanted.size() >= kFewestPiecesToFill || is_small_index);
  while (!wanted.empty()) {
    const size_t first = wanted.front() / kExtentPieces * kExtentPieces;
    const size_t count = std::min(kExtentPieces, offsets.size() - 1 - first);
    const Rows within(wanted.begin(), std::ranges::lower_bound(wanted, first + count));
    wanted = wanted.subspan(within.size());

    size_t needed_bytes = 0;
    for (const uint32_t piece : within) {
      needed_bytes += offsets[piece + 1] - offsets[piece];
    }
    wanted_bytes_ += needed_bytes;

    if (Stretch extent{&partition, file, offsets.subspan(first, count + 1)};
        try_cache(extent, needed_bytes, may_fill)) {
      for (const uint32_t piece : within) {
        places_.push_back({stretches_.size(), piece - first});
      }
      stretches_.push_back(std::move(extent));
      continue;
    }
    for (const uint32_t piece : within) {
      places_.push_back({stretches_.size(), 0});
      stretches_.push_back({&partition, file, offsets.subspan(piece, 2)});
    }
    shared_bytes_ += needed_bytes;
  }
  return first_position;
}

size_t PieceBatch::add_alone(const Partition& partition, File file,
                             std::span<const uint64_t> offsets) {
  places_.push_back({stretches_.size(), 0});
  stretches_.push_back({&partition, file, offsets, allocate_array<char>(offsets[1] - offsets[0])});
  return places_.size() - 1;
}

bool PieceBatch::try_cache(Stretch& extent, size_t needed_bytes, bool may_fill) {
  PartitionStore& store = extent.partition->store();
  if (auto cached = store.extents.find(extent.partition->id(), extent.number_in_cache())) {
    extent.owner = *std::move(cached);
    extent.is_verified = true;
    return true;
  }

  const size_t cost_bytes = extent.size() + kEntryBytes;
  extent.is_for_cache = may_fill &&
                        extent.size() - needed_bytes <= std::max(needed_bytes, kSpareBytes) &&
                        cost_bytes <= store.extents.budget_bytes() &&
                        (cost_bytes <= store.extents.free_bytes() ||
                         ++store.extents_turned_away % kOffersPerEviction == 0);
  if (extent.is_for_cache) {
    extent.owner = allocate_array<char>(extent.size());
  }
  return extent.is_for_cache;
}

void PieceBatch::read() {
  shared_buffer_ = shared_bytes_ > 0 ? allocate_array<char>(shared_bytes_) : nullptr;
  char* next = shared_buffer_.get();
  std::vector<ReadRequest> requests;
  for (Stretch& stretch : stretches_) {
    stretch.bytes =
        stretch.owner ? stretch.owner.get() : std::exchange(next, next + stretch.size());
    if (!stretch.is_verified) {
      add_request({&path_of(*stretch.partition, stretch.file),
                   stretch.offsets.front(),
                   {stretch.bytes, stretch.size()}},
                  requests);
    }
  }
  if (!requests.empty()) {
    stretches_.front().partition->store().files.read(requests);
  }
  for (Stretch& stretch : stretches_) {
    if (stretch.is_for_cache) {
      verify_and_keep(stretch);
    }
  }
}

// Damage to a piece that is not wanted must not fail the statement.
void PieceBatch::verify_and_keep(Stretch& extent) {
  const PartitionId id = extent.partition->id();
  for (size_t piece = 0; piece + 1 < extent.offsets.size(); ++piece) {
    if (!is_sound_piece(extent.piece(piece), id, extent.offsets[piece])) {
      return;
    }
  }
  extent.is_verified = true;
  extent.partition->store().extents.insert(id, extent.number_in_cache(), extent.owner,
                                           extent.size() + kEntryBytes);
}

std::string_view PieceBatch::cold_bytes(size_t position) const {
  if (position >= places_.size()) {
    return {};
  }
  const Stretch& stretch = stretches_[places_[position].stretch];
  return stretch.is_verified && !stretch.is_for_cache ? stretch.piece(places_[position].piece) : "";
}

void PieceBatch::prefetch(size_t position) const {
  const std::string_view bytes = cold_bytes(position).substr(0, kMostPrefetchedBytes);
  for (size_t offset = 0; offset < bytes.size(); offset += kLineBytes) {
    __builtin_prefetch(&bytes[offset]);
  }
}

void PieceBatch::prefetch(size_t position, Rows rows, size_t row_count) const {
  const std::string_view bytes = cold_bytes(position);
  if (rows.size() * kLineBytes >= bytes.size()) {
    return prefetch(position);
  }
  __builtin_prefetch(bytes.data());
  const size_t step = (bytes.size() << 16) / row_count;
  for (const uint32_t row : rows) {
    __builtin_prefetch(&bytes[row * step >> 16]);
  }
}

PieceBatch::Piece PieceBatch::open(size_t position) const {
  const auto [number, piece] = places_[position];
  const Stretch& stretch = stretches_[number];
  const std::string_view bytes = stretch.piece(piece);
  return {stretch.is_verified ? content_of(bytes)
                              : open_piece(bytes, stretch.partition->id(), stretch.offsets[piece]),
          stretch.owner ? stretch.owner : shared_buffer_};
}

}  // namespace winnow
