#include "storage/database.h"

#include <algorithm>

#include "core/time/timestamp.h"
#include "storage/cluster/shared_database.h"
#include "storage/local_database.h"
#include "storage/partition/partition.h"
#include "storage/row_changes.h"

namespace winnow {
namespace {

std::vector<std::string> files_added_by(const std::vector<Change>& changes) {
  std::vector<std::string> files;
  const auto add_files = [&](const std::vector<std::shared_ptr<const Partition>>& partitions) {
    for (const auto& partition : partitions) {
      const PartitionPaths& paths = partition->paths();
      files.insert(files.end(), {paths.data, paths.index, paths.manifest});
    }
  };
  for (const Change& change : changes) {
    if (const auto* add = std::get_if<change::AddPartitions>(&change)) {
      add_files(add->partitions);
    } else if (const auto* merge = std::get_if<change::Merge>(&change)) {
      add_files(merge->outputs);
    }
  }
  return files;
}

/// Call it after the changes have been applied, so that no vector is younger than its entry.
std::vector<AuditEntry> complete_entries(std::vector<AuditEntry> audit, const Snapshot& before) {
  for (AuditEntry& entry : audit) {
    entry.at = current_time();
    if (const auto table = entry.committed_rows_seen ? before.find(entry.table) : nullptr) {
      entry.row_count += table->live_count();
      entry.row_count -= std::min(entry.row_count, *entry.committed_rows_seen);
    }
  }
  return audit;
}

}  // namespace

std::unique_ptr<Database> Database::open(const Settings& settings) {
  if (settings.is_in_cluster()) {
    return SharedDatabase::open(settings);
  }
  return LocalDatabase::open(settings);
}

Database::Database(std::unique_ptr<FileStore> files, const Settings& settings)
    : files_(std::move(files)),
      store_(*files_, settings),
      audit_retention_(settings.audit_retention) {}

std::shared_ptr<const Snapshot> Database::snapshot() const {
  const std::lock_guard lock(snapshot_mutex_);
  return snapshot_;
}

void Database::publish(std::shared_ptr<const Snapshot> snapshot) {
  // The one before goes with the argument, after the lock.
  const std::lock_guard lock(snapshot_mutex_);
  snapshot_.swap(snapshot);
}

void Database::commit(std::vector<Change> changes, std::vector<Receipt> receipts,
                      std::vector<AuditEntry> audit, uint64_t lease) {
  files_->sync(files_added_by(changes));
  commit_synced({std::move(changes), std::move(receipts), std::move(audit), lease});
}

CommitPlan Database::plan_commit(CommitRequest request, const Snapshot& last, Catalog& catalog) {
  for (const Receipt& receipt : request.receipts) {
    if (catalog.find_receipt(receipt.table, receipt.key_digest)) {
      throw conflict("the same request has landed");
    }
  }
  CommitPlan plan = CommitPlan::make(last, std::move(request.changes));
  plan.record.receipts = std::move(request.receipts);
  plan.record.audit = complete_entries(std::move(request.audit), last);
  return plan;
}

std::optional<OldestDeletions> Database::remaining_deletions(
    std::span<const PendingRemovals::Retired> retired) const {
  // An orphan that could not be removed may hold the rows of any table.
  if (std::ranges::count(retired, 0, &PendingRemovals::Retired::table) > 0) {
    return std::nullopt;
  }
  OldestDeletions remaining = first_deletions_in(retired);
  const std::shared_ptr<const Snapshot> last = snapshot();
  for (const auto& [name, table] : last->tables) {
    for (const ListedPartition& listed : table->partitions) {
      if (const std::optional<int64_t> time = first_deletion(listed, *table->schema)) {
        int64_t& oldest = remaining.emplace(table->schema->id, *time).first->second;
        oldest = std::min(oldest, *time);
      }
    }
  }
  return remaining;
}

int64_t Database::audit_kept_since() const {
  return audit_retention_.count() > 0 ? current_time() - audit_retention_.count() : kInfinitePast;
}

}  // namespace winnow
