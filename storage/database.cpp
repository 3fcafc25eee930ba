#include "storage/database.h"

#include <algorithm>
#include <random>
#include <ranges>
#include <set>

#include <spdlog/spdlog.h>

#include "core/time/timestamp.h"
#include "storage/backup/listing.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/files/local_file_store.h"
#include "storage/partition/block_reader.h"
#include "storage/row_changes.h"

namespace winnow {
namespace {

/// Each reservation costs a sync of the catalog, and a restart skips what is left of one.
constexpr uint64_t kIdsPerReservation = 100;

/// What the catalog may need to open, and to drop a table, on a full disk.
constexpr uint64_t kSpareBytes = uint64_t{1} << 20;
constexpr uint64_t kSpareBytesPerPartition = 256;

std::string make_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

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

void set_disposable(const std::vector<std::shared_ptr<const Partition>>& partitions,
                    bool disposable) {
  for (const auto& partition : partitions) {
    partition->set_disposable(disposable);
  }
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

std::optional<int64_t> oldest_held_deletion(const PendingRemovals& removals) {
  std::optional<int64_t> oldest;
  for (const PendingRemovals::Retired& retired : removals.list()) {
    if (retired.deleted_at) {
      oldest = std::min(oldest.value_or(kInfiniteFuture), *retired.deleted_at);
    }
  }
  return oldest;
}

}  // namespace

std::unique_ptr<Database> Database::open(const Settings& settings) {
  if (is_backup(settings.data_dir)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "\"{}\" is a backup, not a data folder",
                settings.data_dir)
        .with_hint("Make a data folder from it with `winnow restore`.");
  }
  auto files = open_local_file_store(settings.data_dir, settings.storage.max_open_files);
  auto catalog = with_spare_room(
      *files, [&] { return open_sqlite_catalog(settings.data_dir, CatalogAccess::kOwn); });
  return std::make_unique<Database>(std::move(files), std::move(catalog), settings);
}

Database::Database(std::unique_ptr<FileStore> files, std::unique_ptr<Catalog> catalog,
                   const Settings& settings)
    : files_(std::move(files)),
      store_(*files_, settings),
      audit_retention_(settings.audit_retention),
      catalog_(std::move(catalog)) {
  // Orphans are told by their absence from the catalog, which must therefore be sound.
  catalog_->verify();
  load();
  unerased_since_ = current_time();
  try {
    remove_orphans();
    erase_history();
  } catch (const Error& error) {
    spdlog::warn("could not tidy the data folder: {}", error.message());
  }
}

void Database::load() {
  const CatalogState state = catalog_->load(catalog_->last_commit_number());
  DeletionVectors vectors = read_vectors(*files_, state);
  vector_files_.add(state.vectors);
  std::map<TableId, const TableSchema*> schemas;
  for (const TableSchema& schema : state.tables) {
    schemas[schema.id] = &schema;
  }
  std::map<TableId, std::vector<ListedPartition>> partitions;
  // Newest first, since those should have the memory for filters and dictionaries if it runs out.
  for (const auto& [table, place, record] : std::views::reverse(state.partitions)) {
    const auto partition = std::make_shared<Partition>(store_, record, schemas[table]);
    preload_dictionaries(*partition);
    partitions[table].push_back({partition, vectors[record.id], record.id, place});
  }

  auto snapshot = std::make_shared<Snapshot>();
  snapshot->commit_number = state.commit_number;
  for (const TableSchema& schema : state.tables) {
    const auto table = std::make_shared<Table>(Table{std::make_shared<TableSchema>(schema), {}});
    std::vector<ListedPartition>& listed = partitions[schema.id];
    std::ranges::reverse(listed);
    table->partitions.append(listed);
    table->next_place = listed.empty() ? 0 : listed.back().place + 1;
    snapshot->tables[schema.name] = table;
  }
  snapshot_ = std::move(snapshot);
}

void Database::remove_orphans() {
  std::set<PartitionId> live;
  for (const auto& [name, table] : snapshot_->tables) {
    for (const ListedPartition& listed : table->partitions) {
      live.insert(listed.id);
    }
  }
  for (const PartitionId orphan : find_orphans(*files_, live)) {
    spdlog::info("removing partition {}, which no table has", orphan);
    store_.removals.remove(orphan);
  }
  for (const std::string& path : vector_files_.find_orphans(*files_)) {
    remove_vector_file(*files_, path);
  }
}

std::shared_ptr<const Snapshot> Database::snapshot() const {
  const std::lock_guard lock(snapshot_mutex_);
  return snapshot_;
}

// Every new file needs an id, so this is what stops writes while a commit is in doubt, and keeps
// them out of the spare room.
uint64_t Database::allocate_id() {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  keep_spare_room();
  return next_id();
}

uint64_t Database::next_id() {
  if (next_id_ == reserved_ids_end_) {
    next_id_ = catalog_->reserve_ids(kIdsPerReservation);
    reserved_ids_end_ = next_id_ + kIdsPerReservation;
  }
  return next_id_++;
}

void Database::keep_spare_room() {
  uint64_t bytes = kSpareBytes;
  for (const auto& [name, table] : snapshot_->tables) {
    bytes += kSpareBytesPerPartition * table->partitions.size();
  }
  files_->keep_spare_room(bytes);
}

void Database::commit(std::vector<Change> changes, std::vector<Receipt> receipts,
                      std::vector<AuditEntry> audit) {
  files_->sync(files_added_by(changes));

  // Declared before the lock, so that retired files are removed after its release.
  CommitPlan plan;
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  for (const Receipt& receipt : receipts) {
    if (catalog_->find_receipt(receipt.table, receipt.key_digest)) {
      throw conflict("the same request has landed");
    }
  }
  plan = CommitPlan::make(*snapshot_, std::move(changes));
  plan.record.receipts = std::move(receipts);
  plan.record.audit = complete_entries(std::move(audit), *snapshot_);
  if (plan.only_frees_room()) {
    with_spare_room(*files_, [&] { land(plan); });
  } else {
    keep_spare_room();
    land(plan);
  }
}

std::optional<Receipt> Database::find_receipt(TableId table, const std::string& key_digest) {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  return catalog_->find_receipt(table, key_digest);
}

// A vector holds the deletions of all commits so far, so it can be written only now.
void Database::land(CommitPlan& plan) {
  plan.record.token = make_token();
  if (!plan.vectors.empty()) {
    plan.record.added_vectors = write_vectors(*files_, next_id(), plan.vectors);
  }

  // From here the catalog may refer to the files, whatever it answers.
  set_disposable(plan.added, false);
  try {
    catalog_->commit(plan.record);
  } catch (...) {
    doubtful_ = plan;
    if (!resolve_doubt()) {
      throw;
    }
    return;
  }
  publish(plan);
}

void Database::publish(const CommitPlan& plan) {
  for (const auto& [partition, move] : plan.merged) {
    partition->trail()->set_move(move);
  }
  store_.removals.add(plan.removals);
  set_disposable(plan.retired, true);
  const auto note_deletion = [this](int64_t time) {
    unerased_since_ = std::min(unerased_since_.value_or(time), time);
  };
  for (const PendingRemovals::Retired& retired : plan.removals) {
    if (retired.deleted_at) {
      note_deletion(*retired.deleted_at);
    }
  }
  if (!plan.record.retired_tables.empty()) {
    note_deletion(current_time());
  }

  std::shared_ptr<const Snapshot> last = plan.next;
  {
    const std::lock_guard lock(snapshot_mutex_);
    snapshot_.swap(last);
  }
  const std::vector<std::string> unneeded = vector_files_.retire(plan.record.retired_vectors);
  vector_files_.add(plan.record.added_vectors);
  const std::shared_ptr<RetiredVectorFiles> held = retired_vector_files_.lock();
  for (const std::string& path : unneeded) {
    held ? held->add(path) : remove_vector_file(*files_, path);
  }
}

bool Database::resolve_doubt() {
  if (!doubtful_) {
    return false;
  }
  const CatalogCommit& record = doubtful_->record;
  bool landed = false;
  try {
    landed = with_spare_room(*files_, [&] { return catalog_->has_landed(record.token); });
  } catch (const Error& error) {
    throw Error(sqlstate::kTransactionResolutionUnknown,
                "the outcome of commit {} is unknown, and nothing can be written until it is: {}",
                record.number, error.message());
  }
  if (landed) {
    publish(*doubtful_);
  } else {
    set_disposable(doubtful_->added, true);
    if (!record.added_vectors.empty()) {
      remove_vector_file(*files_, vector_file_path(record.added_vectors.front().file_id));
    }
  }
  doubtful_.reset();
  return landed;
}

void Database::forget_history() {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  catalog_->forget_history();
}

void Database::erase_history() {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  catalog_->erase_history();
  settle_audit();
  unerased_since_.reset();
}

void Database::settle_audit() {
  // First, so that a partition which goes meanwhile leads to another look.
  held_since_ = oldest_held_deletion(store_.removals);

  OldestDeletions remaining;
  const auto note = [&](TableId table, std::optional<int64_t> time) {
    if (time) {
      int64_t& oldest = remaining.emplace(table, *time).first->second;
      oldest = std::min(oldest, *time);
    }
  };
  for (const auto& [name, table] : snapshot_->tables) {
    for (const ListedPartition& listed : table->partitions) {
      note(table->schema->id, first_deletion(listed, *table->schema));
    }
  }
  for (const PendingRemovals::Retired& retired : store_.removals.list()) {
    // An orphan that could not be removed may hold the rows of any table.
    if (retired.table == 0) {
      return;
    }
    note(retired.table, retired.deleted_at);
  }

  const std::chrono::microseconds retention = audit_retention_;
  catalog_->settle_audit(
      remaining, retention.count() > 0 ? current_time() - retention.count() : kInfinitePast);
}

std::optional<int64_t> Database::unerased_since() {
  const std::lock_guard lock(commit_mutex_);
  if (held_since_ && oldest_held_deletion(store_.removals) != held_since_) {
    unerased_since_ = std::min(unerased_since_.value_or(kInfiniteFuture), *held_since_);
    held_since_.reset();
  }
  return unerased_since_;
}

std::vector<AuditEntry> Database::audit() {
  const std::lock_guard lock(commit_mutex_);
  return catalog_->load_audit();
}

Checkpoint Database::checkpoint() {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  std::shared_ptr<RetiredVectorFiles> held = retired_vector_files_.lock();
  if (!held) {
    retired_vector_files_ = held = std::make_shared<RetiredVectorFiles>(*files_);
  }
  return {current_time(), catalog_->copy(), files_of(catalog_->load(snapshot_->commit_number)),
          snapshot_, held};
}

}  // namespace winnow
