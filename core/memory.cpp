#include "core/memory.h"

#include <utility>

#include "core/error.h"

namespace winnow {

MemoryAccount::MemoryAccount(std::string setting, size_t limit_bytes, MemoryAccount* parent)
    : setting_(std::move(setting)), limit_bytes_(limit_bytes), parent_(parent) {}

void MemoryAccount::charge(size_t bytes) {
  const size_t used = used_bytes_.fetch_add(bytes, std::memory_order_relaxed) + bytes;
  try {
    if (used > limit_bytes_) {
      throw Error(sqlstate::kOutOfMemory, "out of memory: {} bytes are needed, and {} is {}", used,
                  setting_, limit_bytes_);
    }
    if (parent_) {
      parent_->charge(bytes);
    }
  } catch (...) {
    used_bytes_.fetch_sub(bytes, std::memory_order_relaxed);
    throw;
  }
}

void MemoryAccount::release(size_t bytes) {
  used_bytes_.fetch_sub(bytes, std::memory_order_relaxed);
  if (parent_) {
    parent_->release(bytes);
  }
}

MemoryReservation::MemoryReservation(MemoryReservation&& other) noexcept
    : account_(other.account_), bytes_(std::exchange(other.bytes_, 0)) {}

MemoryReservation& MemoryReservation::operator=(MemoryReservation&& other) noexcept {
  std::swap(account_, other.account_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

void MemoryReservation::resize(size_t bytes) {
  if (bytes > bytes_) {
    account_->charge(bytes - bytes_);
  } else if (bytes < bytes_) {
    account_->release(bytes_ - bytes);
  }
  bytes_ = bytes;
}

}  // namespace winnow
