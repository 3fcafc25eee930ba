#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>

#include "storage/cluster/clean_up.h"
#include "storage/cluster/held_snapshots.h"
#include "storage/cluster/lease.h"
#include "storage/cluster/repeater.h"
#include "storage/database.h"
#include "storage/postgres/postgres_catalog.h"

namespace winnow {

/// The tables of a cluster, as one of its servers has them: see docs/architecture.md. Three threads
/// renew its lease, follow the others' commits, and clean up.
class SharedDatabase final : public Database {
 public:
  static std::unique_ptr<SharedDatabase> open(const Settings& settings);

  /// Makes the catalog if it is new, joins, and reads the manifests and the deletion vectors.
  SharedDatabase(std::unique_ptr<FileStore> files, const Settings& settings);

  std::shared_ptr<const Snapshot> newest() override;
  void require_lease(uint64_t lease) override;
  ExportedSnapshot export_snapshot(std::shared_ptr<const Snapshot> snapshot) override;
  std::shared_ptr<const Snapshot> import_snapshot(const std::string& name) override;
  uint64_t allocate_id() override;
  std::optional<Receipt> find_receipt(TableId table, const std::string& key_digest) override;
  std::vector<Member> members() override;
  Claim claim_merge(std::span<const ListedPartition> inputs, uint64_t lease) override;
  std::vector<PartitionId> merging_elsewhere() override;
  std::vector<PendingRemovals::Retired> retired() override;
  void remove_retired() override;
  void forget_history() override;
  void erase_history() override;
  std::optional<int64_t> unerased_since() override;
  std::vector<AuditEntry> audit() override { return catalog_.load_audit(); }
  Checkpoint checkpoint() override;

 private:
  using Clock = std::chrono::steady_clock;

  // The caller of these holds follow_mutex_.
  void catch_up();
  void follow(uint64_t lease, uint64_t commit_number);
  void land(PostgresCatalog::Lock lock, const CommitPlan& plan, const std::string& notes);
  /// Gives up the lease, and throws 08007, if it cannot find out.
  bool has_landed(const CommitPlan& plan);

  void commit_synced(CommitRequest request) override;
  Claim await_turn(TableId table, const std::function<void()>& check_interruption);
  void keep_up();
  void clean_up();

  const std::chrono::milliseconds lease_length_;
  PostgresCatalog catalog_;
  Roster roster_;
  HeldSnapshots held_;
  Lease lease_;
  CleanUp clean_up_;

  std::mutex commit_mutex_;  ///< Held with the catalog's lock, and taken before follow_mutex_.
  std::mutex follow_mutex_;  ///< Held to publish. Guards the next two.
  uint64_t last_answered_ = 0;
  std::optional<Error> last_failure_;
  std::atomic<uint64_t> last_asked_ = 0;  ///< Counts the calls of newest.

  std::mutex import_mutex_;  ///< So that many tasks that want one snapshot read it once.

  std::atomic<Clock::time_point> next_search_for_orphans_;
  std::atomic<Clock::time_point> next_erasure_{};
  Clock::time_point next_forgetting_;    ///< The clean-up's own.
  Clock::time_point next_look_at_lock_;  ///< The follower's own.

  std::list<Repeater> threads_;  ///< Last, so that they end first.
};

}  // namespace winnow
