#include "storage/local_database.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include <spdlog/spdlog.h>

#include "core/time/timestamp.h"
#include "storage/backup/listing.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/files/local_file_store.h"
#include "storage/partition/block_reader.h"

namespace winnow {
namespace {

/// Each reservation costs a sync of the catalog, and a restart skips what is left of one.
constexpr uint64_t kIdsPerReservation = 100;

/// What the catalog may need to open, and to drop a table, on a full disk.
constexpr uint64_t kSpareBytes = uint64_t{1} << 20;
constexpr uint64_t kSpareBytesPerPartition = 256;

OldestDeletions held_deletions(const PendingRemovals& removals) {
  return first_deletions_in(removals.list());
}

}  // namespace

std::unique_ptr<LocalDatabase> LocalDatabase::open(const Settings& settings) {
  if (is_backup(settings.data_dir)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "\"{}\" is a backup, not a data folder",
                settings.data_dir)
        .with_hint("Make a data folder from it with `winnow restore`.");
  }
  auto files = open_local_file_store(settings.data_dir, settings.storage.max_open_files);
  auto catalog = with_spare_room(
      *files, [&] { return open_sqlite_catalog(settings.data_dir, CatalogAccess::kOwn); });
  return std::make_unique<LocalDatabase>(std::move(files), std::move(catalog), settings);
}

LocalDatabase::LocalDatabase(std::unique_ptr<FileStore> files, std::unique_ptr<Catalog> catalog,
                             const Settings& settings)
    : Database(std::move(files), settings), catalog_(std::move(catalog)) {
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

void LocalDatabase::load() {
  const CatalogState state = catalog_->load(catalog_->last_commit_number());
  DeletionVectors vectors = read_vectors(store().files, state);
  vector_files_.add(state.vectors);
  std::map<TableId, const TableSchema*> schemas;
  for (const TableSchema& schema : state.tables) {
    schemas[schema.id] = &schema;
  }
  std::map<TableId, std::vector<ListedPartition>> partitions;
  // Newest first, since those should have the memory for filters and dictionaries if it runs out.
  for (const auto& [table, place, record] : std::views::reverse(state.partitions)) {
    const auto partition = std::make_shared<Partition>(store(), record, schemas[table]);
    preload_dictionaries(*partition);
    partitions[table].push_back({partition, vectors[record.id], record.id, place});
  }

  auto first = std::make_shared<Snapshot>();
  first->commit_number = state.commit_number;
  for (const TableSchema& schema : state.tables) {
    const auto table = std::make_shared<Table>(Table{std::make_shared<TableSchema>(schema), {}});
    std::vector<ListedPartition>& listed = partitions[schema.id];
    std::ranges::reverse(listed);
    table->partitions.append(listed);
    table->next_place = listed.empty() ? 0 : listed.back().place + 1;
    first->tables[schema.name] = table;
  }
  publish(std::move(first));
}

void LocalDatabase::remove_orphans() {
  std::set<PartitionId> live;
  const std::shared_ptr<const Snapshot> last = snapshot();
  for (const auto& [name, table] : last->tables) {
    for (const ListedPartition& listed : table->partitions) {
      live.insert(listed.id);
    }
  }
  for (const PartitionId orphan : find_orphans(store().files, live)) {
    spdlog::info("removing partition {}, which no table has", orphan);
    store().removals.remove(orphan);
  }
  for (const std::string& path : vector_files_.find_orphans(store().files)) {
    remove_vector_file(store().files, path);
  }
}

ExportedSnapshot LocalDatabase::export_snapshot(std::shared_ptr<const Snapshot> snapshot) {
  const auto claim = std::make_shared<const std::shared_ptr<const Snapshot>>(snapshot);
  const std::lock_guard lock(exports_mutex_);
  std::erase_if(exports_, [](const auto& entry) { return entry.second.expired(); });
  return {exports_.emplace(make_token(), claim).first->first, std::move(snapshot), claim};
}

std::shared_ptr<const Snapshot> LocalDatabase::import_snapshot(const std::string& name) {
  const std::lock_guard lock(exports_mutex_);
  const auto found = exports_.find(name);
  const auto claim = found == exports_.end() ? nullptr : found->second.lock();
  return claim ? *claim : nullptr;
}

// Every new file needs an id, so this is what stops writes while a commit is in doubt, and keeps
// them out of the spare room.
uint64_t LocalDatabase::allocate_id() {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  keep_spare_room();
  return next_id();
}

uint64_t LocalDatabase::next_id() {
  if (next_id_ == reserved_ids_end_) {
    next_id_ = catalog_->reserve_ids(kIdsPerReservation);
    reserved_ids_end_ = next_id_ + kIdsPerReservation;
  }
  return next_id_++;
}

void LocalDatabase::keep_spare_room() {
  uint64_t bytes = kSpareBytes;
  const std::shared_ptr<const Snapshot> last = snapshot();
  for (const auto& [name, table] : last->tables) {
    bytes += kSpareBytesPerPartition * table->partitions.size();
  }
  store().files.keep_spare_room(bytes);
}

void LocalDatabase::commit_synced(CommitRequest request) {
  // Declared before the lock, so that retired files are removed after its release.
  CommitPlan plan;
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  plan = plan_commit(std::move(request), *snapshot(), *catalog_);
  if (plan.only_frees_room()) {
    with_spare_room(store().files, [&] { land(plan); });
  } else {
    keep_spare_room();
    land(plan);
  }
}

std::optional<Receipt> LocalDatabase::find_receipt(TableId table, const std::string& key_digest) {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  return catalog_->find_receipt(table, key_digest);
}

// A vector holds the deletions of all commits so far, so it can be written only now.
void LocalDatabase::land(CommitPlan& plan) {
  plan.record.token = make_token();
  if (!plan.vectors.empty()) {
    plan.record.added_vectors = write_vectors(store().files, next_id(), plan.vectors);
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
  take_effect(plan);
}

void LocalDatabase::take_effect(const CommitPlan& plan) {
  for (const auto& [partition, move] : plan.merged) {
    partition->trail()->set_move(move);
  }
  store().removals.add(plan.removals);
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

  publish(plan.next);
  const std::vector<std::string> unneeded = vector_files_.retire(plan.record.retired_vectors);
  vector_files_.add(plan.record.added_vectors);
  const std::shared_ptr<RetiredVectorFiles> held = retired_vector_files_.lock();
  for (const std::string& path : unneeded) {
    held ? held->add(path) : remove_vector_file(store().files, path);
  }
}

bool LocalDatabase::resolve_doubt() {
  if (!doubtful_) {
    return false;
  }
  const CatalogCommit& record = doubtful_->record;
  bool landed = false;
  try {
    landed = with_spare_room(store().files, [&] { return catalog_->has_landed(record.token); });
  } catch (const Error& error) {
    throw Error(sqlstate::kTransactionResolutionUnknown,
                "the outcome of commit {} is unknown, and nothing can be written until it is: {}",
                record.number, error.message());
  }
  if (landed) {
    take_effect(*doubtful_);
  } else {
    set_disposable(doubtful_->added, true);
    if (!record.added_vectors.empty()) {
      remove_vector_file(store().files, vector_file_path(record.added_vectors.front().file_id));
    }
  }
  doubtful_.reset();
  return landed;
}

void LocalDatabase::forget_history() {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  catalog_->forget_history();
}

void LocalDatabase::erase_history() {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  catalog_->erase_history();
  // First, so that a partition which goes meanwhile leads to another look.
  held_since_ = held_deletions(store().removals);
  if (const std::optional<OldestDeletions> remaining = remaining_deletions(retired())) {
    catalog_->settle_audit(*remaining, audit_kept_since());
  }
  unerased_since_.reset();
}

std::optional<int64_t> LocalDatabase::unerased_since() {
  const std::lock_guard lock(commit_mutex_);
  // By table, or an old reader of one would hide that the rows of another have gone.
  if (!held_since_.empty() && held_deletions(store().removals) != held_since_) {
    for (const auto& [table, since] : std::exchange(held_since_, {})) {
      unerased_since_ = std::min(unerased_since_.value_or(kInfiniteFuture), since);
    }
  }
  return unerased_since_;
}

std::vector<AuditEntry> LocalDatabase::audit() {
  const std::lock_guard lock(commit_mutex_);
  return catalog_->load_audit();
}

Checkpoint LocalDatabase::checkpoint() {
  const std::lock_guard lock(commit_mutex_);
  resolve_doubt();
  std::shared_ptr<RetiredVectorFiles> held = retired_vector_files_.lock();
  if (!held) {
    retired_vector_files_ = held = std::make_shared<RetiredVectorFiles>(store().files);
  }
  const std::shared_ptr<const Snapshot> last = snapshot();
  return {current_time(), catalog_->copy(), files_of(catalog_->load(last->commit_number)), last,
          held};
}

}  // namespace winnow
