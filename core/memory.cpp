#include "core/memory.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace winnow {

namespace {

constexpr size_t kLittleBytes = size_t{4} << 20;
/// One part in this many of a parent's limit is for the children that hold no more than that.
constexpr size_t kReserveDivisor = 16;

size_t room_below(size_t ceiling_bytes, size_t used_bytes) {
  return ceiling_bytes - std::min(ceiling_bytes, used_bytes);
}

}  // namespace

MemoryAccount::MemoryAccount(std::string_view setting, size_t limit_bytes, MemoryAccount* parent)
    : setting_(setting), limit_bytes_(limit_bytes), parent_(parent) {}

void MemoryAccount::charge(size_t bytes) {
  charge_up_to(bytes, limit_bytes_);
}

void MemoryAccount::charge_up_to(size_t bytes, size_t ceiling_bytes) {
  const size_t used = used_bytes_.fetch_add(bytes, std::memory_order_relaxed) + bytes;
  try {
    if (used > ceiling_bytes) {
      throw Error(sqlstate::kOutOfMemory, "out of memory: {} bytes are needed, and {} is {}{}",
                  used, setting_, limit_bytes_,
                  used > limit_bytes_ ? "" : ", the last of which is kept for small statements")
          .exceeding(setting_);
    }
    if (parent_) {
      const size_t reserve = used > kLittleBytes ? parent_->limit_bytes_ / kReserveDivisor : 0;
      parent_->charge_up_to(bytes, parent_->limit_bytes_ - reserve);
    }
  } catch (...) {
    used_bytes_.fetch_sub(bytes, std::memory_order_relaxed);
    throw;
  }
}

size_t MemoryAccount::free_bytes() const {
  const size_t own = room_below(limit_bytes_, used_bytes());
  if (!parent_) {
    return own;
  }
  const size_t shared = parent_->free_bytes();
  const size_t as_large = room_below(shared, parent_->limit_bytes_ / kReserveDivisor);
  const size_t as_little = std::min(shared, room_below(kLittleBytes, used_bytes()));
  return std::min(own, std::max(as_large, as_little));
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
