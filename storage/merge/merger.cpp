#include "storage/merge/merger.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/time/timestamp.h"
#include "storage/format/filter_sizing.h"
#include "storage/partition/partition_cutter.h"

namespace winnow {
namespace {

constexpr std::chrono::milliseconds kBetweenChecks{20};
constexpr size_t kLeastMergeBytes = size_t{4} << 20;

MergeLimits limits_of(const Settings& settings, const TableSchema& schema) {
  const PartitionOptions options = PartitionOptions::of(settings, schema);
  // Well short of where the cutter would end the output, and of the memory that queries need.
  const size_t raw_bytes =
      std::clamp(std::min(settings.max_server_memory, settings.max_query_memory) / 8,
                 kLeastMergeBytes, PartitionCutter::kMaxBytes / 2);
  return {.max_rows = settings.storage.max_partition_rows,
          .max_raw_bytes = raw_bytes,
          .min_rows_for_filters = PartitionCutter::kMinRowsForFilters,
          .filter_capacity = options.bloom.enabled ? filter_capacity(options.bloom) : UINT64_MAX,
          .retention_micros =
              schema.retention ? std::optional(schema.retention->micros()) : std::nullopt,
          .max_inner_keys = options.max_inner_keys};
}

PartitionFacts facts_of(const ListedPartition& listed, std::chrono::steady_clock::time_point now,
                        int64_t time) {
  const Manifest& manifest = listed.partition->manifest();
  const PartitionRecord& record = listed.partition->record();
  PartitionFacts facts{
      .live_rows = listed.live_count(),
      .deleted_rows = listed.deleted_count(),
      .raw_bytes = manifest.raw_bytes * listed.live_count() / record.row_count,
      .min_time = record.min_time.value_or(0),
      .max_time = record.max_time.value_or(0),
      .age_seconds = std::chrono::duration<double>(now - listed.partition->opened_at()).count()};
  for (const StoredKeys& keys : manifest.keys) {
    if (const StoredColumn* column = manifest.find_column(keys.column)) {
      facts.distinct_keys = std::max(facts.distinct_keys, column->distinct_count);
    }
    if (keys.kind == KeyKind::kInner) {
      facts.inner_keys = std::max<uint64_t>(facts.inner_keys, keys.key_count);
    }
  }
  if (listed.deleted) {
    facts.deleted_seconds =
        static_cast<double>(time - listed.deleted->since().time) / kMicrosPerSecond;
  }
  return facts;
}

bool wants_all(const ListedPartition& /*listed*/, const TableSchema& /*schema*/) {
  return true;
}

}  // namespace

bool Merger::merge_once(TableId table, bool is_small, const MergeContext& context) {
  const auto pick = [&](Survey& found, const TableSchema& schema) -> std::optional<MergeGroup> {
    for (MergeGroup& group : plan_merges(found.facts, limits_of(*context.settings, schema))) {
      if (is_small_merge(found.facts, group) == is_small) {
        return std::move(group);
      }
    }
    return std::nullopt;
  };
  return step({table, wants_all, pick}, context) == Step::kMerged;
}

Merger::Task Merger::purge_task(TableId table, const IsOverdue& is_overdue) {
  const auto pick = [](Survey& found, const TableSchema&) -> std::optional<MergeGroup> {
    const auto free = std::ranges::find(found.facts, false, &PartitionFacts::is_busy);
    if (free == found.facts.end()) {
      return std::nullopt;
    }
    return MergeGroup{static_cast<size_t>(free - found.facts.begin())};
  };
  return {table, is_overdue, pick};
}

bool Merger::purge_once(TableId table, const IsOverdue& is_overdue, const MergeContext& context) {
  return step(purge_task(table, is_overdue), context) == Step::kMerged;
}

bool Merger::purge(TableId table, const IsOverdue& is_overdue, const MergeContext& context) {
  return run_to_end(purge_task(table, is_overdue), context);
}

// What arrives or is deleted from now on is left alone, so that it ends on a busy table too.
bool Merger::optimize(TableId table, const MergeContext& context) {
  uint64_t commit_number = 0;
  uint64_t end_place = 0;
  if (const auto snapshot = database_.newest(); const auto found = snapshot->find(table)) {
    commit_number = snapshot->commit_number;
    end_place = found->next_place;
  }
  const auto was_there = [&](const ListedPartition& listed, const TableSchema& /*schema*/) {
    return listed.place < end_place;
  };
  const uint32_t format =
      context.settings->partition_bloom.enabled ? kFormatWithFilters : kFormatWithoutFilters;
  const auto pick = [&](Survey& found, const TableSchema& schema) -> std::optional<MergeGroup> {
    for (size_t index = 0; index < found.facts.size(); ++index) {
      const ListedPartition& listed = *found.partitions[index];
      found.facts[index].is_stale =
          listed.partition->record().format_version != format ||
          (listed.deleted && listed.deleted->since().commit_number <= commit_number) ||
          listed.partition->has_dropped_column(schema);
    }
    std::vector<MergeGroup> groups =
        plan_compaction(found.facts, limits_of(*context.settings, schema));
    return groups.empty() ? std::nullopt : std::optional(std::move(groups.front()));
  };
  return run_to_end({table, was_there, pick}, context);
}

size_t Merger::backlog(const Table& table, const Settings& settings) const {
  std::unique_lock lock(mutex_);
  std::vector<PartitionFacts> facts = survey(table, {table.schema->id, wants_all, nullptr}).facts;
  lock.unlock();
  for (PartitionFacts& each : facts) {
    each.is_busy = false;
  }
  size_t count = 0;
  for (const MergeGroup& group : plan_merges(facts, limits_of(settings, *table.schema))) {
    count += group.size() - 1;
  }
  return count;
}

Merger::Survey Merger::survey(const Table& table, const Task& task) const {
  const auto now = std::chrono::steady_clock::now();
  const int64_t time = current_time();
  Survey found;
  for (const ListedPartition& listed : table.partitions) {
    if (!listed.fault() && !damaged_.contains(listed.id) && task.wants(listed, *table.schema)) {
      found.partitions.push_back(&listed);
      found.facts.push_back(facts_of(listed, now, time));
      found.facts.back().is_busy = busy_.contains(listed.id);
    }
  }
  return found;
}

MergeGroup Merger::choose(const Task& task, Survey& found, const TableSchema& schema) const {
  MergeGroup group = task.choose(found, schema).value_or(MergeGroup());
  const std::vector<PartitionId> taken =
      group.empty() ? std::vector<PartitionId>() : database_.merging_elsewhere();
  if (taken.empty()) {
    return group;
  }
  for (size_t index = 0; index < found.facts.size(); ++index) {
    found.facts[index].is_busy |= std::ranges::count(taken, found.partitions[index]->id) > 0;
  }
  return task.choose(found, schema).value_or(MergeGroup());
}

// Its inputs may lack the column, and its outputs still get the default.
bool Merger::is_writing_dropped_column(const TableSchema& schema) const {
  const auto is_dropped = [&](const ColumnSchema& column) {
    return !schema.position_of(column.id);
  };
  return std::ranges::any_of(busy_, [&](const auto& entry) {
    return entry.second->id == schema.id && std::ranges::any_of(entry.second->columns, is_dropped);
  });
}

// The snapshot is taken under the lock, and a merge gives up its inputs only after its commit. So
// one that is not busy has not been merged.
Merger::Step Merger::step(const Task& task, const MergeContext& context) {
  MergeJob job;
  std::shared_ptr<const Snapshot> snapshot;
  std::unique_lock lock(mutex_);
  const int64_t time = current_time();
  snapshot = database_.snapshot();
  if (const auto table = snapshot->find(task.table)) {
    Survey found = survey(*table, task);
    job = {table->schema, {}, {snapshot->commit_number + 1, time}, snapshot->lease};
    for (const size_t index : choose(task, found, *table->schema)) {
      job.inputs.push_back(*found.partitions[index]);
      busy_[job.inputs.back().id] = job.schema;
    }
    if (job.inputs.empty() && (std::ranges::any_of(found.facts, &PartitionFacts::is_busy) ||
                               is_writing_dropped_column(*table->schema))) {
      return Step::kBlocked;
    }
  }
  lock.unlock();
  snapshot.reset();

  if (job.inputs.empty()) {
    return Step::kDone;
  }
  run(job, context);
  return Step::kMerged;
}

void Merger::run(const MergeJob& job, const MergeContext& context) {
  std::optional<PartitionId> damaged;
  std::optional<Error> failure;
  try {
    const Claim claim = database_.claim_merge(job.inputs, job.lease);
    run_merge(database_, job, context, observer_, [&](PartitionId id) { damaged = id; });
  } catch (...) {
    failure = current_error();
  }

  {
    const std::lock_guard lock(mutex_);
    for (const ListedPartition& input : job.inputs) {
      busy_.erase(input.id);
    }
    if (damaged && failure) {
      damaged_.emplace(*damaged, *failure);
    }
  }
  merge_ended_.notify_all();

  if (damaged && failure) {
    spdlog::error("partition {} is left out of merges: {}", *damaged, failure->message());
  } else if (failure && failure->state() != sqlstate::kSerializationFailure) {
    // That one means that the table was dropped, or that another server was first. The next step
    // will see which.
    throw Error(*failure);
  }
}

bool Merger::run_to_end(const Task& task, const MergeContext& context) {
  bool had_work = false;
  for (;; had_work = true) {
    database_.newest();
    const Step last = step(task, context);
    if (last == Step::kDone) {
      break;
    }
    if (last == Step::kBlocked) {
      std::unique_lock lock(mutex_);
      merge_ended_.wait_for(lock, kBetweenChecks);
    }
    context.check_interruption();
  }

  const std::shared_ptr<const Table> table = database_.snapshot()->find(task.table);
  const std::lock_guard lock(mutex_);
  for (size_t position = 0; table && position < table->partitions.size(); ++position) {
    const ListedPartition& listed = table->partitions[position];
    const auto known = damaged_.find(listed.id);
    const std::optional<Error> fault = known == damaged_.end() ? listed.fault() : known->second;
    if (fault && task.wants(listed, *table->schema)) {
      throw Error(*fault);
    }
  }
  return had_work;
}

}  // namespace winnow
