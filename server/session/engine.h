#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "config/settings.h"
#include "core/memory.h"
#include "executor/shared_commits.h"
#include "executor/worker_pool.h"
#include "parser/shape_cache.h"
#include "server/session/activity.h"
#include "server/session/history.h"
#include "server/session/observer.h"
#include "server/session/query_queue.h"
#include "server/session/readers.h"
#include "storage/database.h"

namespace winnow {

class Merger;
class MergeService;
class TableWriter;

/// What all sessions share. Thread-safe, and outlives them.
class Engine {
 public:
  /// Locks and opens the data folder, making it if need be. `observer` may be null, and otherwise
  /// outlives the engine.
  Engine(const Settings& settings, Observer* observer);
  Engine(std::unique_ptr<Database> database, const Settings& settings, Observer* observer);
  ~Engine();

  std::shared_ptr<const Settings> settings() const;
  /// Takes effect for the statements, connections and merges that start afterwards. The engine
  /// reads again only those that docs/settings.md marks.
  void replace_settings(const Settings& settings);

  /// A writer under the settings in force, which tells the observer of its partitions. Throws 53000
  /// while the table's merges are too far behind.
  std::unique_ptr<TableWriter> make_writer(
      const std::shared_ptr<const TableSchema>& schema, MemoryAccount& memory,
      std::function<void()> check_interruption = [] {});
  /// For rows that a writer has taken and given back.
  change::AddPartitions write(const LooseRows& rows);
  /// The same, and commits them, with those of others if there are any.
  void commit_shared(LooseRows rows) { shared_commits_.commit(std::move(rows)); }

  /// How many of the table's partitions await merging.
  size_t merge_backlog(TableId table) const;

  /// Logs and counts an error that a client is being sent.
  void note_failure(const Error& error) const;

  Database& database() { return *database_; }
  Merger& merger() { return *merger_; }
  Readers& readers() { return readers_; }
  Activity& activity() { return activity_; }
  History& history() { return history_; }
  ShapeCache& shapes() { return shapes_; }
  QueryQueue& queue() { return queue_; }
  WorkerPool& pool() { return pool_; }
  MemoryAccount& memory() { return memory_; }
  Observer* observer() const { return observer_; }

 private:
  std::unique_ptr<TableWriter> open_writer(
      const std::shared_ptr<const TableSchema>& schema, MemoryAccount& memory,
      std::function<void()> check_interruption = [] {});
  void let_merges_catch_up(const TableSchema& table) const;

  mutable std::mutex settings_mutex_;
  std::shared_ptr<const Settings> settings_;
  Observer* observer_;
  MemoryAccount memory_;
  std::unique_ptr<Database> database_;
  Readers readers_;
  Activity activity_;
  History history_;
  ShapeCache shapes_;
  QueryQueue queue_;
  SharedCommits shared_commits_;
  std::unique_ptr<Merger> merger_;
  // Last, so that their threads end before what they use.
  std::unique_ptr<MergeService> merge_service_;
  WorkerPool pool_;
};

}  // namespace winnow
