#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <set>
#include <string>

#include "storage/member.h"
#include "storage/postgres/roster.h"

namespace winnow {

/// This server's place in the roster, with the ids and the claims that hang on it. Once one lease
/// is lost, the server takes another, under a new id. Thread-safe, and outlives its claims.
class Lease {
 public:
  /// `find_needs` is called for each renewal.
  Lease(Roster& roster, std::string server_name, std::chrono::milliseconds length,
        std::function<Roster::Needs()> find_needs);
  /// Leaves the roster, if it can.
  ~Lease();

  /// The id of the lease that it holds, as far as it knows; or 0.
  uint64_t id() const { return id_; }
  /// The same, but it takes a new one if it has none.
  uint64_t acquire();
  void renew();
  void give_up(uint64_t id) noexcept;
  /// Throws 40001 unless no server can yet have ended that lease. It asks only if its own clock
  /// leaves a doubt.
  void require(uint64_t id);

  /// An id for a file, which only that lease can commit.
  uint64_t allocate_id(uint64_t id);
  bool has_allocated(uint64_t id, uint64_t file_id) const;

  /// A number for claims under that lease, and what releases them.
  std::pair<Roster::ClaimId, Claim> start_claim(uint64_t id);

 private:
  void end_claim(Roster::ClaimId claim) noexcept;

  Roster& roster_;
  const std::string server_name_;
  const std::chrono::milliseconds length_;
  const std::function<Roster::Needs()> find_needs_;

  std::mutex renewal_mutex_;  ///< Held while the next three change, except to lose the lease.
  std::atomic<uint64_t> id_ = 0;
  std::atomic<std::chrono::nanoseconds> certain_until_{};
  uint64_t renewals_ = 0;

  mutable std::mutex ids_mutex_;  ///< Guards the next four.
  uint64_t lease_of_ids_ = 0;
  uint64_t first_id_ = 0;
  uint64_t next_id_ = 0;
  uint64_t end_id_ = 0;

  std::mutex claims_mutex_;  ///< Guards the next two.
  uint64_t next_claim_ = 1;
  std::set<uint64_t> open_claims_;
};

}  // namespace winnow
