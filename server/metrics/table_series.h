#pragma once

#include <string>
#include <utility>
#include <vector>

#include "planner/scan_counters.h"
#include "server/metrics/series.h"
#include "storage/format/filter_report.h"

namespace winnow::metric {

/// Counters that each follow one field of a scan's funnel.
using FunnelFields = std::vector<std::pair<uint64_t FunnelCounters::*, Counter*>>;

/// The series of the filters that are written for one table.
class WriteSeries {
 public:
  WriteSeries(Registry& registry, const Labels& labels);

  void add(const FilterReport& filter);

 private:
  Counter& built_;
  Counter& capped_;
  Histogram& seconds_;
  Histogram& bytes_;
  Histogram& false_rate_;
};

/// The series of the filters that scans of one table ask, for one source of keys.
class ProbeSeries {
 public:
  ProbeSeries(Registry& registry, const Labels& labels);

  void add(const FunnelCounters& funnel);

 private:
  Histogram& seconds_;
  FunnelFields fields_;
};

/// The whole funnel of the scans of one table, whatever their keys came from.
class ScanSeries {
 public:
  ScanSeries(Registry& registry, const Labels& labels);

  void add(const FunnelCounters& funnel);

 private:
  FunnelFields fields_;
};

/// The series of the runtime filters that are applied to one table.
class JoinFilterSeries {
 public:
  JoinFilterSeries(Registry& registry, const Labels& labels);

  void add(const JoinFilterCounters& filter);

 private:
  Counter& applied_;
  Counter& blocks_pruned_;
  Counter& rows_tested_;
  Counter& rows_pruned_;
};

/// The series of one table's merges, retention and contention.
struct UpkeepSeries {
  UpkeepSeries(Registry& registry, const Labels& labels);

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
  IngestSeries(Registry& registry, const Labels& labels);

  Counter& rows;
  Counter& rejected_rows;
  Counter& extra_values;
  Counter& replaced_characters;
  Counter& repeats;
};

/// All of a table's counters appear together, so that a ratio of two is never missing a side.
struct TableSeries {
  TableSeries(Registry& registry, const std::string& name);

  WriteSeries writes;
  ProbeSeries predicate_probes;
  ProbeSeries join_probes;
  ScanSeries scans;
  JoinFilterSeries join_filters;
  UpkeepSeries upkeep;
  IngestSeries ingest;
};

}  // namespace winnow::metric
