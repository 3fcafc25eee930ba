#include "storage/database.h"

#include <algorithm>
#include <random>
#include <ranges>
#include <set>

#include <spdlog/spdlog.h>

#include "storage/catalog/sqlite_catalog.h"
#include "storage/files/local_file_store.h"
#include "storage/partition/block_reader.h"

namespace winnow {
namespace {

/// Each reservation costs a sync of the catalog, and a restart skips what is left of one.
constexpr uint64_t kIdsPerReservation = 100;

std::string make_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::vector<std::string> files_added_by(const std::vector<Change>& changes) {
  std::vector<std::string> files;
  for (const Change& change : changes) {
    if (const auto* add = std::get_if<change::AddPartitions>(&change)) {
      for (const auto& partition : add->partitions) {
        const PartitionPaths& paths = partition->paths();
        files.insert(files.end(), {paths.data, paths.index, paths.manifest});
      }
    }
  }
  return files;
}

/// The table that a change is made to; null for one that makes a table.
TableId* target_of(Change& change) {
  return std::visit(
      [](auto& step) -> TableId* {
        if constexpr (requires { step.table; }) {
          return &step.table;
        } else {
          return nullptr;
        }
      },
      change);
}

/// The table that `create` may take for its own, if there is one.
std::optional<TableId> find_twin(const Snapshot& snapshot, const change::CreateTable& create) {
  const auto existing = snapshot.find(create.schema->name);
  const bool same = existing && !existing->schema->view && existing->schema->rewrite_count == 0 &&
                    existing->schema->columns == create.schema->columns &&
                    existing->schema->time_column == create.schema->time_column;
  return same && create.may_join_existing ? std::optional(existing->schema->id) : std::nullopt;
}

/// A schema that has changed is retired, and added again as it now is.
void record_schemas(const Snapshot& before, const Snapshot& after, CatalogCommit& record) {
  const auto has = [](const Snapshot& snapshot, const std::shared_ptr<const TableSchema>& schema) {
    const auto table = snapshot.find(schema->name);
    return table && table->schema == schema;
  };
  for (const auto& [name, table] : before.tables) {
    if (!has(after, table->schema)) {
      record.retired_tables.push_back(table->schema->id);
    }
  }
  for (const auto& [name, table] : after.tables) {
    if (!has(before, table->schema)) {
      record.added_tables.push_back(*table->schema);
    }
  }
}

/// The partitions that a change has taken from a table. `after` is null if it was dropped.
std::vector<std::shared_ptr<const Partition>> lost_partitions(const Table& before,
                                                              const Table* after) {
  const std::vector<PartitionId> kept =
      after ? after->seen_rows().partitions : std::vector<PartitionId>();
  std::vector<std::shared_ptr<const Partition>> lost;
  for (size_t position = 0; position < before.partitions.size(); ++position) {
    if (!std::ranges::binary_search(kept, before.partitions[position]->id())) {
      lost.push_back(before.partitions[position]);
    }
  }
  return lost;
}

void set_disposable(const std::vector<std::shared_ptr<const Partition>>& partitions,
                    bool disposable) {
  for (const auto& partition : partitions) {
    partition->set_disposable(disposable);
  }
}

}  // namespace

std::unique_ptr<Database> Database::open(const Settings& settings) {
  auto catalog = open_sqlite_catalog(settings.data_dir, CatalogAccess::kOwn);
  return std::make_unique<Database>(
      open_local_file_store(settings.data_dir, settings.storage.max_open_files), std::move(catalog),
      settings);
}

Database::Database(std::unique_ptr<FileStore> files, std::unique_ptr<Catalog> catalog,
                   const Settings& settings)
    : files_(std::move(files)), store_(*files_, settings), catalog_(std::move(catalog)) {
  // Orphans are told by their absence from the catalog, which must therefore be sound.
  catalog_->verify();
  load();
  try {
    catalog_->forget_history();
    remove_orphans();
  } catch (const Error& error) {
    spdlog::warn("could not tidy the data folder: {}", error.message());
  }
}

void Database::load() {
  const CatalogState state = catalog_->load(catalog_->last_commit_number());
  std::map<TableId, std::vector<std::shared_ptr<const Partition>>> partitions;
  // Newest first, since those should have the memory for filters and dictionaries if it runs out.
  for (const auto& [table, record] : std::views::reverse(state.partitions)) {
    partitions[table].push_back(std::make_shared<Partition>(store_, record));
    preload_dictionaries(*partitions[table].back());
  }

  auto snapshot = std::make_shared<Snapshot>();
  snapshot->commit_number = state.commit_number;
  for (const TableSchema& schema : state.tables) {
    snapshot->apply(change::CreateTable{std::make_shared<TableSchema>(schema)});
  }
  for (const auto& [table, newest_first] : partitions) {
    snapshot->apply(change::AddPartitions{table, {newest_first.rbegin(), newest_first.rend()}});
  }
  snapshot_ = std::move(snapshot);
}

void Database::remove_orphans() {
  std::set<PartitionId> live;
  for (const auto& [name, table] : snapshot_->tables) {
    for (size_t position = 0; position < table->partitions.size(); ++position) {
      live.insert(table->partitions[position]->id());
    }
  }
  for (const PartitionId orphan : find_orphans(*files_, live)) {
    spdlog::info("removing partition {}, which no table has", orphan);
    files_->remove(PartitionPaths(orphan).folder);
  }
}

std::shared_ptr<const Snapshot> Database::snapshot() const {
  const std::lock_guard lock(snapshot_mutex_);
  return snapshot_;
}

uint64_t Database::allocate_id() {
  const std::lock_guard lock(commit_mutex_);
  // Every new file needs an id, so this is what stops writes while a commit is in doubt.
  if (doubtful_) {
    resolve_doubt();
  }
  if (next_id_ == reserved_ids_end_) {
    next_id_ = catalog_->reserve_ids(kIdsPerReservation);
    reserved_ids_end_ = next_id_ + kIdsPerReservation;
  }
  return next_id_++;
}

void Database::commit(std::vector<Change> changes) {
  files_->sync(files_added_by(changes));

  // Declared before the lock, so that retired files are removed after its release.
  PendingCommit pending;
  const std::lock_guard lock(commit_mutex_);
  if (doubtful_) {
    resolve_doubt();
  }
  pending = prepare(std::move(changes));

  // From here the catalog may refer to the files, whatever it answers.
  set_disposable(pending.added, false);
  try {
    catalog_->commit(pending.record);
  } catch (...) {
    doubtful_ = pending;
    if (!resolve_doubt()) {
      throw;
    }
    return;
  }
  publish(pending);
}

Database::PendingCommit Database::prepare(std::vector<Change> changes) const {
  PendingCommit commit;
  const std::shared_ptr<const Snapshot> last = snapshot();
  commit.next = std::make_shared<Snapshot>(*last);
  CatalogCommit& record = commit.record;
  record.number = ++commit.next->commit_number;
  record.token = make_token();

  std::map<TableId, TableId> twins;
  for (Change& change : changes) {
    if (const auto* create = std::get_if<change::CreateTable>(&change)) {
      if (const auto twin = find_twin(*commit.next, *create)) {
        twins[create->schema->id] = *twin;
      } else {
        commit.next->apply(change);
      }
      continue;
    }

    TableId& target = *target_of(change);
    target = twins.contains(target) ? twins[target] : target;
    const auto before = commit.next->find(target);
    commit.next->apply(change);
    if (const auto* add = std::get_if<change::AddPartitions>(&change)) {
      for (const auto& partition : add->partitions) {
        record.added_partitions.push_back({target, partition->record()});
        commit.added.push_back(partition);
      }
      continue;
    }
    for (const auto& partition : lost_partitions(*before, commit.next->find(target).get())) {
      record.retired_partitions.push_back(partition->id());
      commit.retired.push_back(partition);
    }
  }

  const auto adds_rows = [](const Change& change) {
    return std::holds_alternative<change::AddPartitions>(change);
  };
  if (!std::ranges::all_of(changes, adds_rows)) {
    commit.next->require_sound_views();
    record_schemas(*last, *commit.next, record);
  }
  return commit;
}

void Database::publish(const PendingCommit& commit) {
  set_disposable(commit.retired, true);
  const std::lock_guard lock(snapshot_mutex_);
  snapshot_ = commit.next;
}

bool Database::resolve_doubt() {
  bool landed = false;
  try {
    landed = catalog_->has_landed(doubtful_->record.token);
  } catch (const Error& error) {
    throw Error(sqlstate::kTransactionResolutionUnknown,
                "the outcome of commit {} is unknown, and nothing can be written until it is: {}",
                doubtful_->record.number, error.message());
  }
  if (landed) {
    publish(*doubtful_);
  } else {
    set_disposable(doubtful_->added, true);
  }
  doubtful_.reset();
  return landed;
}

}  // namespace winnow
