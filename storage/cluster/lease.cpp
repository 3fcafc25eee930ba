#include "storage/cluster/lease.h"

#include <ctime>

#include <spdlog/spdlog.h>

#include "storage/postgres/postgres_catalog.h"

namespace winnow {
namespace {

constexpr uint64_t kIdsPerLeaseReservation = 1000;

/// Unlike the steady clock, it goes on while the machine is suspended.
std::chrono::nanoseconds time_since_boot() {
  timespec time{};
  ::clock_gettime(CLOCK_BOOTTIME, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

Lease::Lease(Roster& roster, std::string server_name, std::chrono::milliseconds length,
             std::function<Roster::Needs()> find_needs)
    : roster_(roster),
      server_name_(std::move(server_name)),
      length_(length),
      find_needs_(std::move(find_needs)) {}

Lease::~Lease() {
  try {
    if (id_ != 0) {
      roster_.leave(id_);
    }
  } catch (const std::exception& error) {
    spdlog::warn("the others must wait for this server's lease to run out: {}", error.what());
  }
}

// The time is taken before PostgreSQL takes its own, so the lease ends here first.
uint64_t Lease::acquire() {
  if (const uint64_t held = id_; held != 0) {
    return held;
  }
  const std::lock_guard lock(renewal_mutex_);
  if (id_ == 0) {
    const std::chrono::nanoseconds start = time_since_boot();
    const uint64_t joined = roster_.join(server_name_);
    certain_until_ = start + length_;
    id_ = joined;
    spdlog::info("joined the cluster as server {}", joined);
  }
  return id_;
}

// A claim that could not be released goes before the needs that were kept up for it.
void Lease::renew() {
  const std::lock_guard lock(renewal_mutex_);
  const uint64_t held = id_;
  if (held == 0) {
    return;
  }
  const Roster::Needs needs = find_needs_();
  std::unique_lock claims_lock(claims_mutex_);
  const Roster::ClaimId end{held, next_claim_};
  const std::vector<uint64_t> kept(open_claims_.begin(), open_claims_.end());
  claims_lock.unlock();
  roster_.release_others(end, kept);

  const std::chrono::nanoseconds start = time_since_boot();
  if (roster_.renew(held, ++renewals_, needs)) {
    certain_until_ = start + length_;
  } else {
    give_up(held);
  }
}

void Lease::give_up(uint64_t id) noexcept {
  if (uint64_t expected = id; !id_.compare_exchange_strong(expected, 0)) {
    return;
  }
  spdlog::warn("lost the lease of server {}; all that began under it will fail", id);
  try {
    roster_.leave(id);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it will run out.
  }
}

void Lease::require(uint64_t id) {
  // The time first: if that is of a later lease, so is the id.
  const bool is_in_time = time_since_boot() < certain_until_.load();
  if (!is_in_time && id_ == id) {
    renew();
  }
  if (id_ != id) {
    throw lease_lost();
  }
}

uint64_t Lease::allocate_id(uint64_t id) {
  const std::lock_guard lock(ids_mutex_);
  if (lease_of_ids_ != id || next_id_ == end_id_) {
    const std::optional<uint64_t> first =
        id_ == id ? roster_.reserve_ids(id, kIdsPerLeaseReservation) : std::nullopt;
    if (!first) {
      give_up(id);
      throw lease_lost();
    }
    first_id_ = lease_of_ids_ == id ? first_id_ : *first;
    lease_of_ids_ = id;
    next_id_ = *first;
    end_id_ = *first + kIdsPerLeaseReservation;
  }
  return next_id_++;
}

bool Lease::has_allocated(uint64_t id, uint64_t file_id) const {
  const std::lock_guard lock(ids_mutex_);
  return lease_of_ids_ == id && file_id >= first_id_;
}

std::pair<Roster::ClaimId, Claim> Lease::start_claim(uint64_t id) {
  std::unique_lock lock(claims_mutex_);
  const Roster::ClaimId claim{id, next_claim_++};
  open_claims_.insert(claim.number);
  lock.unlock();
  return {claim, Claim(this, [claim](Lease* lease) { lease->end_claim(claim); })};
}

void Lease::end_claim(Roster::ClaimId claim) noexcept {
  try {
    roster_.release(claim);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next renewal does it.
  }
  const std::lock_guard lock(claims_mutex_);
  open_claims_.erase(claim.number);
}

}  // namespace winnow
