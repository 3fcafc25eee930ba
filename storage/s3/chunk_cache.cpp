#include "storage/s3/chunk_cache.h"

#include <mutex>
#include <utility>

#include <spdlog/spdlog.h>

namespace winnow::s3 {

ChunkCache::ChunkCache(const std::string& folder, size_t budget_bytes)
    : slot_count_(budget_bytes / kChunkBytes),
      file_(slot_count_ > 0 ? open_nameless(make_folder(folder)) : nullptr) {}

bool ChunkCache::read(const std::string& path, uint64_t offset, std::span<char> into) {
  const size_t start = offset % kChunkBytes;
  const std::shared_lock lock(mutex_);
  const auto object = objects_.find(path);
  if (object == objects_.end()) {
    return false;
  }
  const auto chunk = object->second.find(offset - start);
  if (chunk == object->second.end() || start + into.size() > slots_[chunk->second].size) {
    return false;
  }
  slots_[chunk->second].was_read = true;
  try {
    file_->read(chunk->second * kChunkBytes + start, into);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void ChunkCache::insert(const std::string& path, uint64_t offset, std::string_view chunk) {
  std::unique_lock lock(mutex_);
  const std::optional<size_t> number = take_slot();
  if (!number) {
    return;
  }
  lock.unlock();
  bool is_written = true;
  try {
    // All of the slot, so that nothing stays of the chunk that it held.
    file_->write(*number * kChunkBytes,
                 std::string(chunk).append(kChunkBytes - chunk.size(), '\0'));
  } catch (const Error&) {
    is_written = false;
  }

  lock.lock();
  if (!is_written || !objects_[path].emplace(offset, *number).second) {
    return wipe(*number);
  }
  Slot& slot = slots_[*number];
  slot.object = objects_.find(path);
  slot.offset = offset;
  slot.size = chunk.size();
  slot.was_read = false;
}

std::optional<size_t> ChunkCache::take_slot() {
  if (!free_.empty()) {
    const size_t number = free_.back();
    free_.pop_back();
    return number;
  }
  if (slots_.size() < slot_count_) {
    slots_.emplace_back();
    return slots_.size() - 1;
  }
  for (size_t step = 0; step < 2 * slots_.size(); ++step) {
    const size_t number = std::exchange(hand_, (hand_ + 1) % slots_.size());
    if (Slot& slot = slots_[number]; slot.object && !slot.was_read.exchange(false)) {
      const Objects::iterator object = *std::exchange(slot.object, std::nullopt);
      object->second.erase(slot.offset);
      if (object->second.empty()) {
        objects_.erase(object);
      }
      return number;
    }
  }
  return std::nullopt;
}

void ChunkCache::wipe(size_t slot) noexcept {
  slots_[slot].object.reset();
  try {
    free_.push_back(slot);
    file_->clear(slot * kChunkBytes, kChunkBytes);
  } catch (const std::exception& error) {
    spdlog::error("a chunk of the cache stays on the disk until it is replaced: {}", error.what());
  }
}

void ChunkCache::erase(const std::string& prefix) noexcept {
  const std::lock_guard lock(mutex_);
  auto object = objects_.lower_bound(prefix);
  while (object != objects_.end() && object->first.starts_with(prefix)) {
    for (const auto& [offset, slot] : object->second) {
      wipe(slot);
    }
    object = objects_.erase(object);
  }
}

size_t ChunkCache::used_bytes() const {
  const std::shared_lock lock(mutex_);
  return (slots_.size() - free_.size()) * kChunkBytes;
}

}  // namespace winnow::s3
