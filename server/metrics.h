#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "server/session/client.h"
#include "server/session/observer.h"

namespace winnow {

class Engine;
struct TableReport;

/// The series of /metrics, which docs/metrics.md describes. Thread-safe.
class Metrics final : public Observer {
 public:
  Metrics();
  ~Metrics() override;

  void statement_ended(const Statistics& statistics, const Error* error) override;
  void partition_written(const std::string& table_name,
                         std::span<const FilterReport> filters) override;
  void merge_ended(const std::string& table_name, const MergeReport& report) override;
  void upkeep_failed(const std::string& table_name) override;
  void rows_expired(const std::string& table_name, uint64_t rows) override;
  void request_failed(const Error& error) override;
  void statement_repeated(const std::string& table_name) override;
  void write_refused(const std::string& table_name) override;

  void ingested(const TableReport& report);
  void ingest_refused(const Error& error);
  void connection_opened(Protocol protocol);
  void connection_closed(Protocol protocol);

  /// In Prometheus's text format, with the gauges as the engine has them now. It leaves out the
  /// series of tables that the user may not see.
  std::string render(Engine& engine, const User& user);

 private:
  struct Series;

  std::unique_ptr<Series> series_;
};

/// Counts as an open connection for as long as it lives.
class CountedConnection {
 public:
  CountedConnection(Metrics& metrics, Protocol protocol) : metrics_(metrics), protocol_(protocol) {
    metrics_.connection_opened(protocol_);
  }
  CountedConnection(const CountedConnection&) = delete;
  CountedConnection& operator=(const CountedConnection&) = delete;
  ~CountedConnection() { metrics_.connection_closed(protocol_); }

 private:
  Metrics& metrics_;
  Protocol protocol_;
};

}  // namespace winnow
