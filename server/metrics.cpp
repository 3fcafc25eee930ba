#include "server/metrics.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include "core/time/timestamp.h"
#include "server/access/rights.h"
#include "server/ingest/table_report.h"
#include "server/session/engine.h"
#include "storage/merge/erasure.h"

namespace winnow {
namespace {

using prometheus::Counter;
using prometheus::Gauge;
using prometheus::Histogram;
using prometheus::Labels;
using prometheus::Registry;

// Each of the three finds the series if it exists, and otherwise makes it. That takes a few
// microseconds, so what a statement touches is found once and kept.

Counter& counter(Registry& registry, const std::string& name, const std::string& help,
                 const Labels& labels = {}) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry).Add(labels);
}

Gauge& gauge(Registry& registry, const std::string& name, const std::string& help,
             const Labels& labels = {}) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add(labels);
}

Histogram& histogram(Registry& registry, const std::string& name, const std::string& help,
                     const Histogram::BucketBoundaries& bounds, const Labels& labels = {}) {
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add(labels, bounds);
}

struct FunnelSeries {
  const char* name;
  uint64_t FunnelCounters::* count;
  const char* help;
};

constexpr auto kFunnelSeries = std::to_array<FunnelSeries>({
    {"hdx_partition_bloom_partitions_checked_total", &FunnelCounters::partitions_checked,
     "Partitions whose filter was asked."},
    {"hdx_partition_bloom_partitions_pruned_total", &FunnelCounters::partitions_pruned_by_bloom,
     "Partitions that their filter ruled out."},
    {"hdx_partition_bloom_false_positives_total", &FunnelCounters::false_positives,
     "Partitions that passed their filter, and whose index had no such key."},
    {"hdx_partition_bloom_partitions_unfiltered_total", &FunnelCounters::partitions_unfiltered,
     "Partitions that had no filter to ask."},
    {"hdx_partition_bloom_absent_keys_probed_total", &FunnelCounters::absent_keys_probed,
     "Probes of a filter for a key that its partition does not hold."},
    {"hdx_partition_bloom_absent_keys_passed_total", &FunnelCounters::absent_keys_passed,
     "Probes for an absent key that the filter passed."},
});

/// The series of the filters that are written for one table.
class WriteSeries {
 public:
  WriteSeries(Registry& registry, const Labels& labels)
      : built_(
            counter(registry, "hdx_partition_bloom_filters_built_total", "Filters built.", labels)),
        capped_(counter(registry, "hdx_partition_bloom_filters_capped_total",
                        "Filters that a cap kept from their target rate.", labels)),
        seconds_(histogram(registry, "hdx_partition_bloom_build_seconds",
                           "Time to build one filter.", {1e-5, 1e-4, 1e-3, 0.01, 0.1, 1}, labels)),
        bytes_(histogram(registry, "hdx_partition_bloom_filter_bytes", "Size of one filter.",
                         {64, 512, 4096, 16'384, 65'536, 131'072, 1'048'576}, labels)),
        false_rate_(histogram(registry, "hdx_partition_bloom_expected_false_rate",
                              "Fraction of absent keys that a new filter is expected to pass.",
                              {0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5}, labels)) {}

  void add(const FilterReport& filter) {
    built_.Increment();
    capped_.Increment(filter.capped ? 1 : 0);
    seconds_.Observe(filter.build_seconds);
    bytes_.Observe(static_cast<double>(filter.bytes));
    false_rate_.Observe(filter.expected_false_rate);
  }

 private:
  Counter& built_;
  Counter& capped_;
  Histogram& seconds_;
  Histogram& bytes_;
  Histogram& false_rate_;
};

/// The series of the scans of one table, for one source of keys.
class ScanSeries {
 public:
  ScanSeries(Registry& registry, const Labels& labels)
      : probe_seconds_(histogram(registry, "hdx_partition_bloom_probe_seconds",
                                 "Time that one scan spent on ranges and filters.",
                                 {1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1}, labels)) {
    for (size_t index = 0; index < kFunnelSeries.size(); ++index) {
      const FunnelSeries& series = kFunnelSeries[index];
      counters_[index] = &counter(registry, series.name, series.help, labels);
    }
  }

  void add(const FunnelCounters& funnel) {
    for (size_t index = 0; index < kFunnelSeries.size(); ++index) {
      counters_[index]->Increment(static_cast<double>(funnel.*kFunnelSeries[index].count));
    }
    if (funnel.partitions_checked > 0) {
      probe_seconds_.Observe(static_cast<double>(funnel.probe_nanoseconds) / 1e9);
    }
  }

 private:
  Histogram& probe_seconds_;
  std::array<Counter*, kFunnelSeries.size()> counters_{};
};

/// The series of the runtime filters that are applied to one table.
class JoinFilterSeries {
 public:
  JoinFilterSeries(Registry& registry, const Labels& labels)
      : applied_(counter(registry, "winnow_runtime_filters_total",
                         "Runtime filters that scans were given.", labels)),
        blocks_pruned_(counter(registry, "winnow_runtime_filter_blocks_pruned_total",
                               "Blocks that a join's keys ruled out unread.", labels)),
        rows_tested_(counter(registry, "winnow_runtime_filter_rows_tested_total",
                             "Rows that a runtime filter was asked about.", labels)),
        rows_pruned_(counter(registry, "winnow_runtime_filter_rows_pruned_total",
                             "Rows that a runtime filter rejected.", labels)) {}

  void add(const JoinFilterCounters& filter) {
    applied_.Increment(static_cast<double>(filter.runs));
    blocks_pruned_.Increment(static_cast<double>(filter.blocks_pruned));
    for (const uint64_t rows : filter.rows_tested) {
      rows_tested_.Increment(static_cast<double>(rows));
    }
    rows_pruned_.Increment(static_cast<double>(filter.funnel.rows_pruned_by_runtime_filter));
  }

 private:
  Counter& applied_;
  Counter& blocks_pruned_;
  Counter& rows_tested_;
  Counter& rows_pruned_;
};

/// The series of one table's merges, retention and contention.
struct UpkeepSeries {
  UpkeepSeries(Registry& registry, const Labels& labels)
      : merges(counter(registry, "winnow_merges_total", "Merges that were committed.", labels)),
        merged_partitions(counter(registry, "winnow_merged_partitions_total",
                                  "Partitions that merges replaced.", labels)),
        merged_rows(
            counter(registry, "winnow_merged_rows_total", "Rows that merges wrote.", labels)),
        purged_rows(counter(registry, "winnow_purged_rows_total",
                            "Deleted rows that merges left out.", labels)),
        merge_seconds(
            counter(registry, "winnow_merge_seconds_total", "Time that merges took.", labels)),
        failures(counter(registry, "winnow_merge_failures_total",
                         "Merges, purges and expiries that failed in the background.", labels)),
        expired_rows(
            counter(registry, "winnow_expired_rows_total", "Rows that retention deleted.", labels)),
        repeats(counter(registry, "winnow_statement_retries_total",
                        "Statements that ran again after a conflict.", labels)),
        refusals(counter(registry, "winnow_writes_refused_total",
                         "Writes that were refused because merges were behind.", labels)) {}

  Counter& merges;
  Counter& merged_partitions;
  Counter& merged_rows;
  Counter& purged_rows;
  Counter& merge_seconds;
  Counter& failures;
  Counter& expired_rows;
  Counter& repeats;
  Counter& refusals;
};

struct IngestSeries {
  IngestSeries(Registry& registry, const Labels& labels)
      : rows(counter(registry, "winnow_ingested_rows_total",
                     "Rows committed through /ingest, _bulk and OTLP.", labels)),
        rejected_rows(counter(registry, "winnow_ingest_rejected_rows_total",
                              "Bad rows that went to ingest_rejects.", labels)),
        extra_values(counter(registry, "winnow_ingest_extra_values_total",
                             "Values that fit no column and went to _extra.", labels)),
        replaced_characters(counter(registry, "winnow_ingest_replaced_characters_total",
                                    "NULs and bytes that were not UTF-8, stored as U+FFFD.",
                                    labels)),
        repeats(counter(registry, "winnow_ingest_repeated_requests_total",
                        "Requests that had landed before, and were not stored again.", labels)) {}

  Counter& rows;
  Counter& rejected_rows;
  Counter& extra_values;
  Counter& replaced_characters;
  Counter& repeats;
};

/// They are made anew for each scrape, so that those of a dropped table go.
void add_table_gauges(Engine& engine, Registry& registry) {
  for (const auto& [name, debt] : find_erasure_debts(engine.database())) {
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
  const std::shared_ptr<const Snapshot> snapshot = engine.database().snapshot();
  for (const auto& [name, table] : snapshot->tables) {
    if (!table->schema->view) {
      const Labels labels = {{"table", name}};
      gauge(registry, "winnow_partitions", "Partitions of the table.", labels)
          .Set(static_cast<double>(table->partitions.size()));
      gauge(registry, "winnow_merge_backlog_partitions", "Partitions that await merging.", labels)
          .Set(static_cast<double>(engine.merge_backlog(table->schema->id)));
    }
  }
}

/// All of a table's series appear together, so that a ratio of two is never missing a side.
struct TableSeries {
  TableSeries(Registry& registry, const std::string& name)
      : writes(registry, {{"table", name}}),
        predicate_scans(registry, {{"table", name}, {"source", "predicate"}}),
        join_scans(registry, {{"table", name}, {"source", "join"}}),
        join_filters(registry, {{"table", name}}),
        upkeep(registry, {{"table", name}}),
        ingest(registry, {{"table", name}}) {}

  WriteSeries writes;
  ScanSeries predicate_scans;
  ScanSeries join_scans;
  JoinFilterSeries join_filters;
  UpkeepSeries upkeep;
  IngestSeries ingest;
};

Gauge& connection_gauge(Registry& registry, const std::string& protocol) {
  return gauge(registry, "winnow_connections", "Open connections.", {{"protocol", protocol}});
}

Counter& limit_counter(Registry& registry, std::string_view setting) {
  return counter(registry, "winnow_limit_exceeded_total",
                 "Statements, requests and connections that a limit has ended.",
                 {{"setting", std::string(setting)}});
}

/// Each starts at 0, so that an alert on its increase sees the first.
constexpr auto kLimitSettings = std::to_array<std::string_view>(
    {"max_connections", "max_connections_per_user", "max_queued_queries", "max_query_memory",
     "max_server_memory", "statement_timeout", "idle_in_transaction_session_timeout",
     "login_timeout", "receive_timeout", "send_timeout", "max_message_bytes", "max_body_bytes",
     "merge.max_backlog"});

std::string serialize(const Registry& registry, const User& user) {
  const auto is_hidden = [&](const prometheus::ClientMetric& series) {
    return std::ranges::any_of(series.label, [&](const prometheus::ClientMetric::Label& label) {
      return label.name == "table" && !permits(user, Right::kSee, label.value);
    });
  };
  std::vector<prometheus::MetricFamily> families = registry.Collect();
  for (prometheus::MetricFamily& family : families) {
    std::erase_if(family.metric, is_hidden);
  }
  std::erase_if(families,
                [](const prometheus::MetricFamily& family) { return family.metric.empty(); });
  return prometheus::TextSerializer().Serialize(families);
}

size_t resident_bytes() {
  size_t total_pages = 0;
  size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * ::sysconf(_SC_PAGESIZE);
}

}  // namespace

struct Metrics::Series {
  TableSeries& table(const std::string& name) {
    const std::scoped_lock lock(tables_mutex);
    return tables.try_emplace(name, registry, name).first->second;
  }

  Gauge& connections(Protocol protocol) const {
    return protocol == Protocol::kPostgres ? postgres_connections : http_connections;
  }

  Registry registry;
  Counter& statements =
      counter(registry, "winnow_statements_total", "Statements that ended, well or not.");
  Histogram& statement_seconds =
      histogram(registry, "winnow_statement_duration_seconds", "Time that one statement took.",
                {1e-4, 2.5e-4, 1e-3, 2.5e-3, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60});
  Gauge& postgres_connections = connection_gauge(registry, "postgres");
  Gauge& http_connections = connection_gauge(registry, "http");
  Counter& failed_logins = counter(registry, "winnow_login_failures_total",
                                   "Clients that were refused for who they are, or are not.");
  Gauge& running_queries = gauge(registry, "winnow_queries_running",
                                 "Long statements that count against max_running_queries.");
  Gauge& queued_queries =
      gauge(registry, "winnow_queries_queued", "Long statements that wait for their turn.");
  Gauge& charged_memory = gauge(registry, "winnow_memory_charged_bytes",
                                "Memory that counts against max_server_memory.");
  Gauge& resident_memory =
      gauge(registry, "winnow_memory_resident_bytes", "Resident memory of the process.");

  std::mutex tables_mutex;
  std::unordered_map<std::string, TableSeries> tables;
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {
  for (const std::string_view setting : kLimitSettings) {
    limit_counter(series_->registry, setting);
  }
}

Metrics::~Metrics() = default;

void Metrics::statement_ended(const Statistics& statistics, const Error* error) {
  series_->statements.Increment();
  series_->statement_seconds.Observe(statistics.elapsed_ms / 1000);
  if (error) {
    counter(series_->registry, "winnow_statement_errors_total", "Statements that failed.",
            {{"code", std::string(error->state().code)}})
        .Increment();
  }
  for (const ScanStatistics& scan : statistics.scans) {
    TableSeries& table = series_->table(scan.table_name);
    table.predicate_scans.add(scan.counters.own);
    for (const JoinFilterCounters& filter : scan.counters.join_filters) {
      table.join_scans.add(filter.funnel);
      table.join_filters.add(filter);
    }
  }
}

void Metrics::request_failed(const Error& error) {
  if (!error.exceeded_setting().empty()) {
    limit_counter(series_->registry, error.exceeded_setting()).Increment();
  } else if (error.state().code.starts_with("28")) {
    series_->failed_logins.Increment();
  }
}

void Metrics::partition_written(const std::string& table_name,
                                std::span<const FilterReport> filters) {
  WriteSeries& writes = series_->table(table_name).writes;
  for (const FilterReport& filter : filters) {
    writes.add(filter);
  }
}

void Metrics::merge_ended(const std::string& table_name, const MergeReport& report) {
  const UpkeepSeries& upkeep = series_->table(table_name).upkeep;
  upkeep.merges.Increment();
  upkeep.merged_partitions.Increment(static_cast<double>(report.input_partitions));
  upkeep.merged_rows.Increment(static_cast<double>(report.rows_written));
  upkeep.purged_rows.Increment(static_cast<double>(report.rows_dropped));
  upkeep.merge_seconds.Increment(report.seconds);
}

void Metrics::upkeep_failed(const std::string& table_name) {
  series_->table(table_name).upkeep.failures.Increment();
}

void Metrics::rows_expired(const std::string& table_name, uint64_t rows) {
  series_->table(table_name).upkeep.expired_rows.Increment(static_cast<double>(rows));
}

void Metrics::statement_repeated(const std::string& table_name) {
  series_->table(table_name).upkeep.repeats.Increment();
}

void Metrics::write_refused(const std::string& table_name) {
  series_->table(table_name).upkeep.refusals.Increment();
}

void Metrics::ingested(const TableReport& report) {
  IngestSeries& series = series_->table(report.schema->name).ingest;
  if (report.is_repeat) {
    series.repeats.Increment();
    return;
  }
  series.rows.Increment(static_cast<double>(report.counts.rows));
  series.rejected_rows.Increment(static_cast<double>(report.counts.rejected_rows));
  series.extra_values.Increment(static_cast<double>(report.counts.extra_values));
  series.replaced_characters.Increment(static_cast<double>(report.counts.replaced_characters));
}

void Metrics::connection_opened(Protocol protocol) {
  series_->connections(protocol).Increment();
}

void Metrics::connection_closed(Protocol protocol) {
  series_->connections(protocol).Decrement();
}

std::string Metrics::render(Engine& engine, const User& user) {
  const QueryQueue::Load load = engine.queue().load();
  series_->running_queries.Set(static_cast<double>(load.running));
  series_->queued_queries.Set(static_cast<double>(load.queued));
  series_->charged_memory.Set(static_cast<double>(engine.memory().used_bytes()));
  series_->resident_memory.Set(static_cast<double>(resident_bytes()));
  Registry gauges;
  add_table_gauges(engine, gauges);
  return serialize(series_->registry, user) + serialize(gauges, user);
}

}  // namespace winnow
