#include "server/metrics.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <prometheus/text_serializer.h>

#include "server/access/rights.h"
#include "server/ingest/table_report.h"
#include "server/metrics/gauges.h"
#include "server/metrics/table_series.h"
#include "server/session/engine.h"

namespace winnow {
namespace {

using metric::Counter;
using metric::counter;
using metric::Gauge;
using metric::gauge;
using metric::Histogram;
using metric::histogram;
using metric::Registry;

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
     "max_query_spill", "max_server_memory", "statement_timeout",
     "idle_in_transaction_session_timeout", "login_timeout", "receive_timeout", "send_timeout",
     "max_message_bytes", "max_body_bytes", "merge.max_backlog"});

Counter& refused_ingest_counter(Registry& registry, SqlState state) {
  return counter(registry, "winnow_ingest_refused_requests_total",
                 "Requests to /ingest, _bulk and OTLP that were refused.",
                 {{"code", std::string(state.code)}});
}

/// The refusals that are the server's own trouble start at 0 likewise.
constexpr std::array kIngestTroubles = {sqlstate::kInsufficientResources, sqlstate::kDiskFull,
                                        sqlstate::kOutOfMemory, sqlstate::kTooManyConnections,
                                        sqlstate::kIoError};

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

}  // namespace

struct Metrics::Series {
  metric::TableSeries& table(const std::string& name) {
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
  Counter& spilled_bytes = counter(registry, "winnow_spilled_bytes_total",
                                   "What statements have written to disk for want of memory.");
  Gauge& postgres_connections = connection_gauge(registry, "postgres");
  Gauge& http_connections = connection_gauge(registry, "http");
  Counter& failed_logins = counter(registry, "winnow_login_failures_total",
                                   "Clients that were refused for who they are, or are not.");

  std::mutex tables_mutex;
  std::unordered_map<std::string, metric::TableSeries> tables;
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {
  for (const std::string_view setting : kLimitSettings) {
    limit_counter(series_->registry, setting);
  }
  for (const SqlState state : kIngestTroubles) {
    refused_ingest_counter(series_->registry, state);
  }
}

Metrics::~Metrics() = default;

void Metrics::statement_ended(const Statistics& statistics, const Error* error) {
  series_->statements.Increment();
  series_->statement_seconds.Observe(statistics.elapsed_ms / 1000);
  series_->spilled_bytes.Increment(static_cast<double>(statistics.spilled_bytes));
  if (error) {
    counter(series_->registry, "winnow_statement_errors_total", "Statements that failed.",
            {{"code", std::string(error->state().code)}})
        .Increment();
  }
  for (const ScanStatistics& scan : statistics.scans) {
    metric::TableSeries& table = series_->table(scan.table_name);
    table.scans.add(scan.counters.total());
    table.predicate_probes.add(scan.counters.own);
    for (const JoinFilterCounters& filter : scan.counters.join_filters) {
      table.join_probes.add(filter.funnel);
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
  metric::WriteSeries& writes = series_->table(table_name).writes;
  for (const FilterReport& filter : filters) {
    writes.add(filter);
  }
}

void Metrics::merge_ended(const std::string& table_name, const MergeReport& report) {
  const metric::UpkeepSeries& upkeep = series_->table(table_name).upkeep;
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
  metric::IngestSeries& series = series_->table(report.schema->name).ingest;
  if (report.is_repeat) {
    series.repeats.Increment();
    return;
  }
  series.rows.Increment(static_cast<double>(report.counts.rows));
  series.rejected_rows.Increment(static_cast<double>(report.counts.rejected_rows));
  series.extra_values.Increment(static_cast<double>(report.counts.extra_values));
  series.replaced_characters.Increment(static_cast<double>(report.counts.replaced_characters));
}

void Metrics::ingest_refused(const Error& error) {
  refused_ingest_counter(series_->registry, error.state()).Increment();
}

void Metrics::connection_opened(Protocol protocol) {
  series_->connections(protocol).Increment();
}

void Metrics::connection_closed(Protocol protocol) {
  series_->connections(protocol).Decrement();
}

std::string Metrics::render(Engine& engine, const User& user) {
  // So that after a restart a table's counters are seen at 0 before they first rise.
  const std::shared_ptr<const Snapshot> snapshot = engine.database().snapshot();
  for (const auto& [name, table] : snapshot->tables) {
    if (!table->schema->view) {
      series_->table(name);
    }
  }

  Registry gauges;
  metric::read_gauges(engine, gauges);
  return serialize(series_->registry, user) + serialize(gauges, user);
}

}  // namespace winnow
