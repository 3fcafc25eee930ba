#include "server/session/engine.h"

#include <algorithm>
#include <thread>

#include "executor/table_writer.h"
#include "server/log.h"
#include "storage/merge/merge_service.h"

namespace winnow {
namespace {

/// For each partition of backlog past this, a shared commit waits a millisecond for more rows.
constexpr size_t kHarmlessBacklog = 24;
constexpr size_t kLongestPauseMs = 250;

/// A scan of a bucket spends most of its time waiting.
constexpr size_t kThreadsPerCoreInCluster = 8;

}  // namespace

Engine::Engine(const Settings& settings, Observer* observer)
    : Engine(Database::open(settings), settings, observer) {}

Engine::Engine(std::unique_ptr<Database> database, const Settings& settings, Observer* observer)
    : settings_(std::make_shared<Settings>(settings)),
      observer_(observer),
      memory_("max_server_memory", settings.max_server_memory),
      database_(std::move(database)),
      shared_commits_([this](const TableSchema& table) { let_merges_catch_up(table); },
                      [this](const LooseRows& rows) { database_->commit({write(rows)}); }),
      merger_(std::make_unique<Merger>(*database_, observer)),
      merge_service_(std::make_unique<MergeService>(
          *database_, *merger_, [this] { return this->settings(); }, memory_, observer)),
      pool_(settings.threads, settings.is_in_cluster() ? kThreadsPerCoreInCluster : 1) {}

Engine::~Engine() = default;

std::shared_ptr<const Settings> Engine::settings() const {
  const std::lock_guard lock(settings_mutex_);
  return settings_;
}

void Engine::replace_settings(const Settings& settings) {
  auto replacement = std::make_shared<Settings>(settings);
  const std::lock_guard lock(settings_mutex_);
  settings_ = std::move(replacement);
}

void Engine::note_failure(const Error& error) const {
  log_failure(error);
  if (observer_) {
    observer_->request_failed(error);
  }
}

size_t Engine::merge_backlog(TableId table) const {
  const std::shared_ptr<const Table> found = database_->snapshot()->find(table);
  return found ? merge_service_->backlog(*found) : 0;
}

void Engine::let_merges_catch_up(const TableSchema& table) const {
  const size_t excess = std::max(merge_backlog(table.id), kHarmlessBacklog) - kHarmlessBacklog;
  std::this_thread::sleep_for(std::chrono::milliseconds(std::min(excess, kLongestPauseMs)));
}

std::unique_ptr<TableWriter> Engine::make_writer(const std::shared_ptr<const TableSchema>& schema,
                                                 MemoryAccount& memory,
                                                 std::function<void()> check_interruption) {
  if (const size_t backlog = merge_backlog(schema->id); backlog > settings()->merge.max_backlog) {
    if (observer_) {
      observer_->write_refused(schema->name);
    }
    throw Error(sqlstate::kInsufficientResources,
                "merges are behind: {} partitions of table {} await them, which is more than "
                "merge.max_backlog",
                backlog, quote_for_message(schema->name))
        .with_hint("Nothing was written. Try again shortly, and send rows in larger batches.")
        .exceeding("merge.max_backlog");
  }
  return open_writer(schema, memory, std::move(check_interruption));
}

change::AddPartitions Engine::write(const LooseRows& rows) {
  const std::unique_ptr<TableWriter> writer = open_writer(rows.schema, memory_);
  for (const Batch& batch : rows.batches) {
    writer->append(batch);
  }
  return writer->finish();
}

std::unique_ptr<TableWriter> Engine::open_writer(const std::shared_ptr<const TableSchema>& schema,
                                                 MemoryAccount& memory,
                                                 std::function<void()> check_interruption) {
  const auto on_written = [observer = observer_, schema](std::span<const FilterReport> filters) {
    if (observer) {
      observer->partition_written(schema->name, filters);
    }
  };
  return std::make_unique<TableWriter>(*database_, schema, *settings(), pool_, memory, on_written,
                                       std::move(check_interruption));
}

}  // namespace winnow
