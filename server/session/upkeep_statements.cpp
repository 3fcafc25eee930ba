// OPTIMIZE and VACUUM. They commit as they go, and change no answer but for rows that have expired.

#include <algorithm>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "core/time/timestamp.h"
#include "planner/binder/names.h"
#include "server/access/rights.h"
#include "server/session/statement_runner.h"
#include "storage/merge/erasure.h"
#include "storage/merge/expiry.h"

namespace winnow {
namespace {

using Clock = std::chrono::steady_clock;

/// A reader that ends sooner is not worth a notice.
constexpr std::chrono::milliseconds kPatience{100};
constexpr std::chrono::seconds kPatienceWithServers{3};
constexpr std::chrono::seconds kBetweenNotices{10};

}  // namespace

/// Gives an empty batch whenever it has something to tell the client, and nothing at its end.
class StatementRunner::VacuumRun {
 public:
  VacuumRun(StatementRunner& runner, const ast::Vacuum& vacuum)
      : runner_(runner), vacuum_(vacuum), failure_(runner.functions_.check_interruption) {}

  std::optional<Batch> operator()() {
    if (!erasure_) {
      const std::vector<TableId> tables = runner_.begin_upkeep(vacuum_.names, failure_);
      Engine& engine = runner_.session_.engine_;
      erasure_.emplace(engine.database(), engine.merger(),
                       vacuum_.names.empty() && is_superuser(runner_.user_) ? std::nullopt
                                                                            : std::optional(tables),
                       runner_.make_merge_context());
      if (runner_.server_settings_->is_in_cluster()) {
        next_notice_ = Clock::now() + kPatienceWithServers;
      }
    }
    while (true) {
      const Erasure::Awaited awaited = erasure_->advance(kPatience);
      if (awaited.empty()) {
        failure_.throw_if_any();
        return std::nullopt;
      }
      const std::string waiting = "VACUUM is waiting for " + describe_holders(awaited);
      try {
        runner_.watch_.check();
      } catch (const Error& error) {
        throw Error(error.state(), "{}: {}", error.message(), waiting)
            .with_hint("Deleted rows are still on the disk. Run VACUUM again when that has ended.");
      }
      if (Clock::now() >= next_notice_) {
        next_notice_ = Clock::now() + kBetweenNotices;
        spdlog::info("{}", waiting);
        runner_.session_.notify({"NOTICE", sqlstate::kSuccess, waiting});
        return Batch();
      }
    }
  }

 private:
  std::string describe_holders(const Erasure::Awaited& awaited) const {
    std::vector<std::string> holders;
    for (const Reader& reader : runner_.session_.engine_.readers().list()) {
      if (std::ranges::any_of(awaited.partitions, [&](const PendingRemovals::Retired& retired) {
            return reader.may_hold(retired.table, retired.commit_number);
          })) {
        holders.push_back(may_oversee(runner_.user_, reader.user_name)
                              ? reader.describe()
                              : fmt::format("session {}", reader.session_id));
      }
    }
    for (const Member& member : awaited.servers) {
      holders.push_back(fmt::format("server {} ({})", member.id, member.name));
    }
    return holders.empty() ? "a merge or a statement that began before it"
                           : fmt::to_string(fmt::join(holders, " and "));
  }

  StatementRunner& runner_;
  const ast::Vacuum& vacuum_;
  FirstFailure failure_;
  std::optional<Erasure> erasure_;
  Clock::time_point next_notice_;
};

void StatementRunner::prepare(const ast::Vacuum& vacuum, BindContext& /*context*/) {
  completion_.command = "VACUUM";
  produce_ = VacuumRun(*this, vacuum);
}

void StatementRunner::prepare(const ast::Optimize& optimize, BindContext& /*context*/) {
  set_command("OPTIMIZE", [this, &optimize] {
    FirstFailure failure(functions_.check_interruption);
    for (const TableId table : begin_upkeep(optimize.names, failure)) {
      failure.attempt([&] { session_.engine_.merger().optimize(table, make_merge_context()); });
    }
    failure.throw_if_any();
  });
}

std::vector<TableId> StatementRunner::begin_upkeep(std::span<const ast::QualifiedName> names,
                                                   FirstFailure& failure) {
  if (session_.transaction_status() != TransactionStatus::kIdle || session_.block_.has_changes()) {
    throw Error(sqlstate::kActiveTransaction, "{} cannot run inside a transaction block",
                completion_.command)
        .with_hint("Statements that are sent together form a transaction. Send it by itself.");
  }
  require_writable();

  Database& database = session_.engine_.database();
  std::vector<TableId> tables;
  std::shared_ptr<const Snapshot> snapshot = database.newest();
  for (const ast::QualifiedName& name : names) {
    tables.push_back(resolve_base_table(name, *snapshot)->schema->id);
  }
  for (const auto& [name, table] : snapshot->tables) {
    if (names.empty() && !table->schema->view && permits(user_, Right::kAdminister, name)) {
      tables.push_back(table->schema->id);
    }
  }
  snapshot.reset();

  for (const TableId table : tables) {
    Expiry expiry(database, table, session_.engine_.observer());
    failure.attempt([&] { expiry.run(current_time(), functions_.check_interruption); });
  }
  return tables;
}

MergeContext StatementRunner::make_merge_context() {
  WorkerPool& pool = session_.engine_.pool();
  const auto for_each = [&pool](size_t count, const std::function<void(size_t)>& body) {
    pool.parallel_for(count, [&](size_t index, size_t /*lane*/) { body(index); });
  };
  return {session_.engine_.settings(), memory_, for_each, functions_.check_interruption};
}

}  // namespace winnow
