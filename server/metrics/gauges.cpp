#include "server/metrics/gauges.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>

#include <unistd.h>

#include "core/time/timestamp.h"
#include "core/version.h"
#include "server/session/engine.h"
#include "storage/merge/erasure.h"

namespace winnow::metric {
namespace {

size_t resident_bytes() {
  size_t total_pages = 0;
  size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * ::sysconf(_SC_PAGESIZE);
}

void read_process(Engine& engine, Registry& registry) {
  const QueryQueue::Load load = engine.queue().load();
  gauge(registry, "winnow_build_info", "Always 1; the label has the version.",
        {{"version", std::string(kVersion)}})
      .Set(1);
  gauge(registry, "winnow_queries_running",
        "Long statements that count against max_running_queries.")
      .Set(static_cast<double>(load.running));
  gauge(registry, "winnow_queries_queued", "Long statements that wait for their turn.")
      .Set(static_cast<double>(load.queued));
  gauge(registry, "winnow_memory_charged_bytes", "Memory that counts against max_server_memory.")
      .Set(static_cast<double>(engine.memory().used_bytes()));
  gauge(registry, "winnow_memory_resident_bytes", "Resident memory of the process.")
      .Set(static_cast<double>(resident_bytes()));
}

/// A disk that does not answer has no series, since a 0 would pass for a full one.
void read_disk(const Settings& settings, Registry& registry) {
  std::error_code failure;
  const std::filesystem::space_info space = std::filesystem::space(settings.data_dir, failure);
  if (failure) {
    return;
  }
  gauge(registry, "winnow_disk_free_bytes",
        "Room that the data folder's disk has for a user other than root.")
      .Set(static_cast<double>(space.available));
  gauge(registry, "winnow_disk_size_bytes", "Size of the data folder's disk.")
      .Set(static_cast<double>(space.capacity));
}

void read_bucket(const RemoteCounters& bucket, Registry& registry) {
  const auto count = [&](const char* name, const char* help, uint64_t value) {
    counter(registry, name, help).Increment(static_cast<double>(value));
  };
  count("winnow_s3_requests_total", "Requests sent to the bucket.", bucket.requests);
  count("winnow_s3_retries_total", "Those of them that followed a failure.", bucket.retries);
  count("winnow_s3_received_bytes_total", "Bytes in their answers.", bucket.received_bytes);
  count("winnow_s3_sent_bytes_total", "Bytes in their bodies.", bucket.sent_bytes);
  gauge(registry, "winnow_s3_cached_bytes", "Disk that counts against s3.cache_bytes.")
      .Set(static_cast<double>(bucket.cached_bytes));
}

void read_erasure(Database& database, const Settings& settings, Registry& registry) {
  gauge(registry, "winnow_purge_deleted_after_seconds", "The setting merge.purge_deleted_after.")
      .Set(std::chrono::duration<double>(settings.merge.purge_deleted_after).count());
  for (const auto& [name, debt] : find_erasure_debts(database)) {
    const Labels labels = {{"table", name}};
    const int64_t age = debt.since ? std::max<int64_t>(current_time() - *debt.since, 0) : 0;
    gauge(registry, "winnow_deleted_rows", "Deleted rows that the table's partitions still hold.",
          labels)
        .Set(static_cast<double>(debt.deleted_rows));
    gauge(registry, "winnow_oldest_deleted_row_age_seconds",
          "Time since the oldest deletion whose values are still on disk; 0 if there is none.",
          labels)
        .Set(static_cast<double>(age) / kMicrosPerSecond);
  }
}

void read_tables(Engine& engine, const Settings& settings, Registry& registry) {
  gauge(registry, "winnow_merge_max_backlog_partitions", "The setting merge.max_backlog.")
      .Set(static_cast<double>(settings.merge.max_backlog));
  const std::shared_ptr<const Snapshot> snapshot = engine.database().snapshot();
  for (const auto& [name, table] : snapshot->tables) {
    const TableSchema& schema = *table->schema;
    if (schema.view) {
      continue;
    }
    const Labels labels = {{"table", name}};
    gauge(registry, "winnow_partitions", "Partitions of the table.", labels)
        .Set(static_cast<double>(table->partitions.size()));
    gauge(registry, "winnow_merge_backlog_partitions", "Partitions that await merging.", labels)
        .Set(static_cast<double>(engine.merge_backlog(schema.id)));
    gauge(registry, "hdx_partition_bloom_target_false_rate",
          "Fraction of absent keys that the table's new filters are sized to pass.", labels)
        .Set(schema.false_rate_pct.value_or(settings.partition_bloom.false_rate_pct) / 100);
  }
}

}  // namespace

void read_gauges(Engine& engine, Registry& registry) {
  const std::shared_ptr<const Settings> settings = engine.settings();
  read_process(engine, registry);
  read_disk(*settings, registry);
  if (const std::optional<RemoteCounters> bucket = engine.database().store().files.counters()) {
    read_bucket(*bucket, registry);
  }
  read_erasure(engine.database(), *settings, registry);
  read_tables(engine, *settings, registry);
}

}  // namespace winnow::metric
