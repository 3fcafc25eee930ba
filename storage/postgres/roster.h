#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "storage/member.h"
#include "storage/partition/pending_removals.h"
#include "storage/postgres/pq.h"

namespace winnow {

/// What the servers of a cluster tell each other, through its catalog: which of them live, what
/// each needs kept, and what each has claimed. A server's id stands for one lease, and all that it
/// has goes with that. Every call is one statement or several, and none leaves a lock held, so a
/// server that is paused stops nobody. Thread-safe.
class Roster {
 public:
  /// What a server needs kept.
  struct Needs {
    uint64_t newest_commit = 0;  ///< It may open any partition that this or a later one has.
    uint64_t oldest_commit = 0;  ///< It may read the rows and the vectors of any from this on.
    std::vector<PartitionId> held_partitions;  ///< Retired ones that it has open.
    uint64_t leftovers = 0;  ///< Partitions that it never committed, and has failed to remove.
  };

  /// A server numbers its own claims, so it can release one whose making is in doubt.
  struct ClaimId {
    uint64_t server = 0;
    uint64_t number = 0;
  };

  /// `pool` outlives it. Leases are renewed on a connection of their own.
  Roster(pq::Pool& pool, const CatalogSettings& settings);

  // Leases. A new server needs everything, until it says otherwise.
  uint64_t join(const std::string& name);
  /// `renewal` rises with each call. Returns whether the server still has its lease.
  bool renew(uint64_t server, uint64_t renewal, const Needs& needs);
  void leave(uint64_t server);
  /// Ends the leases that have run out, and returns those servers' names.
  std::vector<std::string> evict();
  /// The number of the last commit, or nothing if the server has lost its lease.
  std::optional<uint64_t> last_commit_for(uint64_t server);
  /// By id.
  std::vector<Member> list();

  // Claims. A server that has lost its lease gets none.
  /// Only for one that has waited longest, if any is waiting.
  bool try_take_turn(ClaimId claim, TableId table);
  void wait_for_turn(ClaimId claim, TableId table);
  /// After a failure, some may be claimed all the same.
  bool try_claim_merge(ClaimId claim, std::span<const PartitionId> inputs);
  std::vector<PartitionId> merging_elsewhere(uint64_t server);
  bool export_snapshot(ClaimId claim, uint64_t commit_number);
  bool is_exported(ClaimId claim, uint64_t commit_number);
  void release(ClaimId claim);
  /// Releases all of the server's, below that number, but those that are `kept`.
  void release_others(ClaimId end, std::span<const uint64_t> kept);

  // Files.
  /// The first of `count` ids. No file with one is an orphan while the server has its lease.
  std::optional<uint64_t> reserve_ids(uint64_t server, uint64_t count);
  uint64_t next_id();
  /// Of the ids of files that have been seen, those that nobody has or can still commit.
  std::vector<uint64_t> find_orphans(std::span<const uint64_t> ids);
  /// The partitions that have been retired and are still in the bucket.
  std::vector<PendingRemovals::Retired> list_retired();
  // Those that no server can need any more, and the word that they have gone.
  std::vector<PartitionId> unneeded_partitions();
  std::vector<uint64_t> unneeded_vector_files();
  void note_removed(std::span<const PartitionId> partitions,
                    std::span<const uint64_t> vector_files);

 private:
  /// Runs one statement, and returns the first column of its rows.
  template <typename... Arguments>
  std::vector<uint64_t> ask(const char* sql, const Arguments&... arguments);

  pq::Pool& pool_;
  pq::Pool renewals_;
  const std::chrono::milliseconds lease_;
};

}  // namespace winnow
