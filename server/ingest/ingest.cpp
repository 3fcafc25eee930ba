#include "server/ingest/ingest.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "core/time/timestamp.h"
#include "server/access/rights.h"
#include "server/session/engine.h"

namespace winnow {
namespace {

/// Each race that is lost settles something for good: a table is made, or a request has landed.
/// Only a stream of ALTER TABLE could use these up.
constexpr int kMaxAttempts = 8;

bool is_lost_race(const Error& error) {
  return (error.state() == sqlstate::kSerializationFailure && error.exceeded_setting().empty()) ||
         error.state() == sqlstate::kDuplicateTable;
}

}  // namespace

/// One try at the commit, against the tables as they are now.
class Ingest::Attempt {
 public:
  explicit Attempt(Ingest& ingest) : ingest_(ingest), database_(ingest.engine_.database()) {}

  /// Nothing if it must be tried again.
  std::optional<std::vector<TableReport>> run() && {
    const bool is_dry_run = ingest_.options_.is_dry_run;
    if (!is_dry_run) {
      take_turns();
    }
    bool is_whole = true;
    for (TableIngest& table : ingest_.tables_) {
      is_whole = land(table) && is_whole;
    }
    if (!is_whole) {
      return std::nullopt;
    }
    const bool is_repeat = landings_.empty() && !reports_.empty();
    if (!is_dry_run && !is_repeat) {
      commit();
    }
    return std::move(reports_);
  }

 private:
  /// So that loads which add columns wait for each other, where they would fail each other. As
  /// everywhere, turns are taken in the order of the tables' ids.
  void take_turns() {
    std::set<TableId> contested;
    for (const TableIngest& table : ingest_.tables_) {
      if (const std::optional<TableId> id = table.find_contested(*database_.snapshot())) {
        contested.insert(*id);
      }
    }
    for (const TableId id : contested) {
      turns_.emplace_back(database_.turns(), id, [] {});
    }
  }

  bool land(TableIngest& table) {
    if (std::optional<TableReport> earlier = find_earlier(table)) {
      reports_.push_back(*std::move(earlier));
      return true;
    }
    TableLanding* landing = table.land();
    if (!landing) {
      return false;
    }
    TableReport& report = reports_.emplace_back(landing->report());
    report.counts += table.noted();
    if (ingest_.options_.replace && report.counts.rows == 0 && report.counts.rejected_rows > 0) {
      throw Error(sqlstate::kBadCopyFileFormat, "every row is bad, so none replaces table {}: {}",
                  quote_for_message(table.table_name()), report.rejections.front().reason);
    }
    landings_.push_back(landing);
    if (ingest_.options_.replace && table.find_target(*database_.snapshot())) {
      audit_.push_back({.user_name = ingest_.options_.user.name,
                        .command = "REPLACE",
                        .table = report.schema->id,
                        .table_name = report.schema->name,
                        .committed_rows_seen = 0});
    }
    if (std::optional<std::string> key = ingest_.identity_.key_digest(*report.schema)) {
      const std::chrono::microseconds window =
          ingest_.engine_.settings()->ingest_idempotency_window;
      receipts_.push_back({report.schema->id, *std::move(key), ingest_.identity_.body_digest(),
                           report.counts, current_time() + window.count()});
    }
    return true;
  }

  std::optional<TableReport> find_earlier(const TableIngest& table) const {
    const std::shared_ptr<const TableSchema> target = table.find_target(*database_.snapshot());
    const auto key = target ? ingest_.identity_.key_digest(*target) : std::nullopt;
    const auto receipt = key ? database_.find_receipt(target->id, *key) : std::nullopt;
    if (!receipt) {
      return std::nullopt;
    }
    if (receipt->body_digest != ingest_.identity_.body_digest()) {
      throw Error(sqlstate::kUniqueViolation,
                  "the Idempotency-Key was used for another body in table {}",
                  quote_for_message(target->name))
          .with_hint("Nothing was written. Each request needs a key of its own.");
    }
    return TableReport{.schema = target, .counts = receipt->counts, .is_repeat = true};
  }

  void commit() {
    land_rejects();
    if (auto few = landings_.size() == 1 && receipts_.empty() ? landings_.front()->take_if_few()
                                                              : std::nullopt) {
      if (!few->batches.empty()) {
        ingest_.engine_.commit_shared(*std::move(few));
      }
      return;
    }
    std::vector<Change> changes;
    for (TableLanding* landing : landings_) {
      landing->append_changes(changes);
    }
    if (!changes.empty()) {
      database_.commit(std::move(changes), std::move(receipts_), std::move(audit_));
    }
  }

  /// The first request that might have a reject makes their table, so that it can be asked.
  void land_rejects() {
    std::vector<const ChunkSpool*> logs = {&ingest_.rejects_.rows()};
    for (TableLanding* landing : landings_) {
      logs.push_back(&landing->rejects().rows());
    }
    const bool is_missing =
        ingest_.options_.read.keeps_bad_rows && !database_.snapshot()->find(kRejectsTable);
    if (!is_missing && std::ranges::all_of(logs, &ChunkSpool::empty)) {
      return;
    }

    TableIngest& table = rejects_.emplace(ingest_.engine_, std::string(kRejectsTable),
                                          RejectLog::define_table(), rejects_options_);
    for (const ChunkSpool* log : logs) {
      log->replay([&](const SharedChunk& chunk) {
        table.add(chunk);
        return true;
      });
    }
    table.drain();
    TableLanding* landing = nullptr;
    while (!landing) {
      landing = table.land();
    }
    landings_.push_back(landing);
  }

  Ingest& ingest_;
  Database& database_;
  std::list<TableTurns::Turn> turns_;
  std::vector<TableReport> reports_;
  std::vector<TableLanding*> landings_;
  std::vector<Receipt> receipts_;
  std::vector<AuditEntry> audit_;
  IngestOptions rejects_options_;
  std::optional<TableIngest> rejects_;
};

Ingest::Ingest(Engine& engine, IngestOptions options)
    : engine_(engine), options_(std::move(options)), identity_(options_), rejects_(engine) {}

TableIngest& Ingest::add_table(std::string name, std::optional<TableDefinition> definition) {
  require_right(options_.user, options_.replace ? Right::kAdminister : Right::kInsert, name);
  if (name == kRejectsTable) {
    if (options_.read.keeps_bad_rows) {
      throw Error(sqlstate::kInvalidParameterValue, "table {} cannot keep its own bad rows",
                  quote_for_message(name));
    }
    definition = RejectLog::define_table();
  }
  return tables_.emplace_back(engine_, std::move(name), std::move(definition), options_);
}

void Ingest::reject(std::string_view table_name, std::string_view reason, std::string_view raw) {
  rejects_.add(table_name, reason, raw);
}

std::vector<TableReport> Ingest::commit() {
  for (TableIngest& table : tables_) {
    table.drain();
  }
  for (int attempt = 1;; ++attempt) {
    try {
      if (std::optional<std::vector<TableReport>> reports = Attempt(*this).run()) {
        return *std::move(reports);
      }
    } catch (const Error& error) {
      if (!is_lost_race(error) || attempt >= kMaxAttempts) {
        throw;
      }
    }
  }
}

}  // namespace winnow
