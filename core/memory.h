#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>

namespace winnow {

/// Counts the bytes held against a limit, and against its parent's. Thread-safe.
///
/// What grows with the data (hash tables, sort runs, rows waiting to be written) is charged before
/// it is allocated. The few batches in flight on each thread are not.
class MemoryAccount {
 public:
  /// `setting` is a literal that names the limit in errors. `parent` outlives the account, and
  /// keeps the last part of its limit for the children that hold little, so that look-ups go on
  /// beside a statement that takes all it can.
  MemoryAccount(std::string_view setting, size_t limit_bytes, MemoryAccount* parent = nullptr);

  /// Throws 53200, and charges nothing, if a limit would be passed.
  void charge(size_t bytes);
  void release(size_t bytes);

  size_t used_bytes() const { return used_bytes_.load(std::memory_order_relaxed); }
  /// The most that could be charged at this moment.
  size_t free_bytes() const;

 private:
  void charge_up_to(size_t bytes, size_t ceiling_bytes);

  std::string_view setting_;
  size_t limit_bytes_;
  MemoryAccount* parent_;
  std::atomic<size_t> used_bytes_ = 0;
};

/// One owner's share of an account, given back on destruction. Not thread-safe.
class MemoryReservation {
 public:
  explicit MemoryReservation(MemoryAccount& account) : account_(&account) {}
  MemoryReservation(MemoryReservation&& other) noexcept;
  MemoryReservation& operator=(MemoryReservation&& other) noexcept;
  ~MemoryReservation() { account_->release(bytes_); }

  void resize(size_t bytes);
  void grow(size_t bytes) { resize(bytes_ + bytes); }
  size_t bytes() const { return bytes_; }

 private:
  MemoryAccount* account_;
  size_t bytes_ = 0;
};

}  // namespace winnow
