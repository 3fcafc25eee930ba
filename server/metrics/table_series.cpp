#include "server/metrics/table_series.h"

#include <array>
#include <span>

namespace winnow::metric {
namespace {

struct FunnelField {
  const char* name;
  uint64_t FunnelCounters::* count;
  const char* help;
};

constexpr auto kProbeFields = std::to_array<FunnelField>({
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

constexpr auto kReadingFields = std::to_array<FunnelField>({
    {"winnow_scan_rows_read_total", &FunnelCounters::rows_read,
     "Rows of the blocks that scans read."},
    {"winnow_scan_rows_matched_total", &FunnelCounters::rows_matched, "Rows that scans kept."},
    {"winnow_scan_index_bytes_total", &FunnelCounters::index_bytes_read,
     "Bytes of indexes that scans needed, cached or not."},
    {"winnow_scan_data_bytes_total", &FunnelCounters::data_bytes_read,
     "Bytes of columns that scans needed, cached or not."},
});

constexpr auto kPartitionOutcomes =
    std::to_array<std::pair<const char*, uint64_t FunnelCounters::*>>({
        {"pruned_by_range", &FunnelCounters::partitions_pruned_by_range},
        {"pruned_by_bloom", &FunnelCounters::partitions_pruned_by_bloom},
        {"pruned_by_index", &FunnelCounters::partitions_pruned_by_index},
        {"not_needed", &FunnelCounters::partitions_not_needed},
        {"read", &FunnelCounters::partitions_read},
    });

FunnelFields follow(std::span<const FunnelField> fields, Registry& registry, const Labels& labels) {
  FunnelFields followed;
  for (const FunnelField& field : fields) {
    followed.emplace_back(field.count, &counter(registry, field.name, field.help, labels));
  }
  return followed;
}

void add_funnel(const FunnelCounters& funnel, const FunnelFields& fields) {
  for (const auto& [count, series] : fields) {
    series->Increment(static_cast<double>(funnel.*count));
  }
}

}  // namespace

WriteSeries::WriteSeries(Registry& registry, const Labels& labels)
    : built_(
          counter(registry, "hdx_partition_bloom_filters_built_total", "Filters built.", labels)),
      capped_(counter(registry, "hdx_partition_bloom_filters_capped_total",
                      "Filters that a cap kept from their target rate.", labels)),
      seconds_(histogram(registry, "hdx_partition_bloom_build_seconds", "Time to build one filter.",
                         {1e-5, 1e-4, 1e-3, 0.01, 0.1, 1}, labels)),
      bytes_(histogram(registry, "hdx_partition_bloom_filter_bytes", "Size of one filter.",
                       {64, 512, 4096, 16'384, 65'536, 131'072, 1'048'576}, labels)),
      false_rate_(histogram(registry, "hdx_partition_bloom_expected_false_rate",
                            "Fraction of absent keys that a new filter is expected to pass.",
                            {0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5}, labels)) {}

void WriteSeries::add(const FilterReport& filter) {
  built_.Increment();
  capped_.Increment(filter.capped ? 1 : 0);
  seconds_.Observe(filter.build_seconds);
  bytes_.Observe(static_cast<double>(filter.bytes));
  false_rate_.Observe(filter.expected_false_rate);
}

ProbeSeries::ProbeSeries(Registry& registry, const Labels& labels)
    : seconds_(histogram(registry, "hdx_partition_bloom_probe_seconds",
                         "Time that one scan spent on ranges and filters.",
                         {1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1}, labels)),
      fields_(follow(kProbeFields, registry, labels)) {}

void ProbeSeries::add(const FunnelCounters& funnel) {
  add_funnel(funnel, fields_);
  if (funnel.partitions_checked > 0) {
    seconds_.Observe(static_cast<double>(funnel.probe_nanoseconds) / 1e9);
  }
}

ScanSeries::ScanSeries(Registry& registry, const Labels& labels)
    : fields_(follow(kReadingFields, registry, labels)) {
  Labels with_outcome = labels;
  for (const auto& [outcome, count] : kPartitionOutcomes) {
    with_outcome["outcome"] = outcome;
    fields_.emplace_back(
        count, &counter(registry, "winnow_scan_partitions_total",
                        "Partitions of scanned tables, by what became of them.", with_outcome));
  }
}

void ScanSeries::add(const FunnelCounters& funnel) {
  add_funnel(funnel, fields_);
}

JoinFilterSeries::JoinFilterSeries(Registry& registry, const Labels& labels)
    : applied_(counter(registry, "winnow_runtime_filters_total",
                       "Runtime filters that scans were given.", labels)),
      blocks_pruned_(counter(registry, "winnow_runtime_filter_blocks_pruned_total",
                             "Blocks that a join's keys ruled out unread.", labels)),
      rows_tested_(counter(registry, "winnow_runtime_filter_rows_tested_total",
                           "Rows that a runtime filter was asked about.", labels)),
      rows_pruned_(counter(registry, "winnow_runtime_filter_rows_pruned_total",
                           "Rows that a runtime filter rejected.", labels)) {}

void JoinFilterSeries::add(const JoinFilterCounters& filter) {
  applied_.Increment(static_cast<double>(filter.runs));
  blocks_pruned_.Increment(static_cast<double>(filter.blocks_pruned));
  for (const uint64_t rows : filter.rows_tested) {
    rows_tested_.Increment(static_cast<double>(rows));
  }
  rows_pruned_.Increment(static_cast<double>(filter.funnel.rows_pruned_by_runtime_filter));
}

UpkeepSeries::UpkeepSeries(Registry& registry, const Labels& labels)
    : merges(counter(registry, "winnow_merges_total", "Merges that were committed.", labels)),
      merged_partitions(counter(registry, "winnow_merged_partitions_total",
                                "Partitions that merges replaced.", labels)),
      merged_rows(counter(registry, "winnow_merged_rows_total", "Rows that merges wrote.", labels)),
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

IngestSeries::IngestSeries(Registry& registry, const Labels& labels)
    : rows(counter(registry, "winnow_ingested_rows_total",
                   "Rows committed through /ingest, _bulk and OTLP.", labels)),
      rejected_rows(counter(registry, "winnow_ingest_rejected_rows_total",
                            "Bad rows that went to ingest_rejects.", labels)),
      extra_values(counter(registry, "winnow_ingest_extra_values_total",
                           "Values that fit no column and went to _extra.", labels)),
      replaced_characters(counter(registry, "winnow_ingest_replaced_characters_total",
                                  "NULs and bytes that were not UTF-8, stored as U+FFFD.", labels)),
      repeats(counter(registry, "winnow_ingest_repeated_requests_total",
                      "Requests that had landed before, and were not stored again.", labels)) {}

TableSeries::TableSeries(Registry& registry, const std::string& name)
    : writes(registry, {{"table", name}}),
      predicate_probes(registry, {{"table", name}, {"source", "predicate"}}),
      join_probes(registry, {{"table", name}, {"source", "join"}}),
      scans(registry, {{"table", name}}),
      join_filters(registry, {{"table", name}}),
      upkeep(registry, {{"table", name}}),
      ingest(registry, {{"table", name}}) {}

}  // namespace winnow::metric
