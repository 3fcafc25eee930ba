// Statements on a disk that fails, against a model of what must survive. A failure names its seed:
// WINNOW_TEST_SEEDS=17:18 runs that one again.

#include <algorithm>
#include <numeric>

#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include "storage/catalog/sqlite_catalog.h"
#include "storage/checking/verification.h"
#include "storage/local_database.h"
#include "tests/support/simulated_disk.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

/// The table's rows, from id to version.
using Model = std::map<int, int>;

struct Operation {
  std::vector<std::string> statements;
  std::function<void(Model&)> effect;
};

/// Their times are scattered, so that a merge interleaves its inputs.
Operation insert(int first, int count) {
  return {{fmt::format("INSERT INTO t SELECT to_timestamp(n * 37 % 101), n, 0 "
                       "FROM generate_series({}, {}) n",
                       first, first + count - 1)},
          [=](Model& model) {
            for (int id = first; id < first + count; ++id) {
              model[id] = 0;
            }
          }};
}

Operation erase(int divisor, int remainder) {
  return {{fmt::format("DELETE FROM t WHERE id % {} = {}", divisor, remainder)}, [=](Model& model) {
            std::erase_if(model, [=](const auto& row) { return row.first % divisor == remainder; });
          }};
}

Operation update(int divisor, int remainder) {
  return {
      {fmt::format("UPDATE t SET version = version + 1 WHERE id % {} = {}", divisor, remainder)},
      [=](Model& model) {
        for (auto& [id, version] : model) {
          version += id % divisor == remainder ? 1 : 0;
        }
      }};
}

Operation upsert(int first, int count) {
  return {{fmt::format("MERGE INTO t USING generate_series({}, {}) n ON id = n "
                       "WHEN MATCHED THEN UPDATE SET version = version + 1 "
                       "WHEN NOT MATCHED THEN INSERT VALUES (NULL, n, 1)",
                       first, first + count - 1)},
          [=](Model& model) {
            for (int id = first; id < first + count; ++id) {
              ++model[id];
            }
          }};
}

Operation in_transaction(const Operation& first, const Operation& second) {
  return {{"BEGIN", first.statements.front(), second.statements.front(), "COMMIT"},
          [=](Model& model) {
            first.effect(model);
            second.effect(model);
          }};
}

Operation without_effect(const std::string& sql) {
  return {{sql}, [](Model&) {}};
}

std::vector<std::string> rows_of(const Model& model) {
  std::vector<std::string> rows;
  for (const auto& [id, version] : model) {
    rows.push_back(fmt::format("{}|{}", id, version));
  }
  return rows;
}

class Simulation {
 public:
  explicit Simulation(uint64_t seed) : disk_(seed) {
    spdlog::set_level(spdlog::level::off);
    settings_.threads = 1;
    settings_.storage.block_rows = 4;
    start();
    run(without_effect("CREATE TABLE t (ts timestamptz, id int, version int)"));
  }

  void run(const Operation& operation) {
    const std::optional<Error> error = attempt(operation);
    ASSERT_FALSE(error) << error->message();
    operation.effect(model_);
  }

  /// Returns whether the fault struck before the operation ended.
  bool run_with(const Operation& operation, Fault fault, uint64_t steps) {
    SCOPED_TRACE(fmt::format("fault {} after {} steps of {}", static_cast<int>(fault), steps,
                             fmt::join(operation.statements, "; ")));
    disk_.plan(fault, steps);
    const std::optional<Error> error = attempt(operation);
    if (fault == Fault::kPowerCut) {
      stop();
    }
    const bool has_struck = disk_.heal();
    EXPECT_TRUE(has_struck || !error) << error->message();
    if (fault == Fault::kPowerCut) {
      power_up();
    } else if (!error && operation.statements.front() == "VACUUM") {
      expect_erased();
    } else {
      // The next write is what settles a commit that is in doubt.
      run(without_effect("CREATE OR REPLACE VIEW v AS SELECT 1"));
    }

    const bool is_in_doubt = error && error->state() == sqlstate::kTransactionResolutionUnknown;
    EXPECT_TRUE(!error || is_in_doubt || error->state() == sqlstate::kIoError ||
                error->state() == sqlstate::kDiskFull)
        << error->message();
    if (!error || (is_in_doubt && rows() != rows_of(model_))) {
      operation.effect(model_);
    }
    EXPECT_EQ(rows(), rows_of(model_));
    return has_struck;
  }

  void expect_survival_of_a_power_cut() {
    disk_.plan(Fault::kPowerCut, 0);
    stop();
    disk_.heal();
    power_up();
    EXPECT_EQ(rows(), rows_of(model_));
  }

 private:
  void start() {
    auto catalog = disk_.watch(open_sqlite_catalog(folder_.path(), CatalogAccess::kOwn));
    engine_ = std::make_unique<Engine>(
        std::make_unique<LocalDatabase>(disk_.open_files(), std::move(catalog), settings_),
        settings_, nullptr);
    session_ = std::make_unique<Session>(*engine_);
  }

  void stop() {
    session_.reset();
    engine_.reset();
  }

  void power_up() {
    disk_.lose_unsynced();
    start();
    const VerificationReport report = verify();
    EXPECT_EQ(report.faults, std::vector<std::string>());
    EXPECT_EQ(report.orphans, std::vector<std::string>());
  }

  void expect_erased() {
    const VerificationReport report = verify();
    EXPECT_EQ(report.deleted_rows, 0);
    EXPECT_EQ(std::ranges::count_if(disk_.paths(),
                                    [](const std::string& path) { return path.ends_with(".hdx"); }),
              3 * report.partitions);
  }

  VerificationReport verify() {
    return verify_database(*open_sqlite_catalog(folder_.path(), CatalogAccess::kRead),
                           *disk_.open_files());
  }

  std::optional<Error> attempt(const Operation& operation) {
    for (const std::string& sql : operation.statements) {
      if (Outcome outcome = run_statement(*session_, sql); outcome.error) {
        run_statement(*session_, "ROLLBACK");
        return std::move(outcome.error);
      }
    }
    return std::nullopt;
  }

  std::vector<std::string> rows() {
    Outcome outcome = run_statement(*session_, "SELECT id, version FROM t ORDER BY id");
    EXPECT_FALSE(outcome.error) << outcome.error->message();
    return std::move(outcome.rows);
  }

  TemporaryFolder folder_;
  SimulatedDisk disk_;
  Settings settings_ = settings_without_merges();
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Session> session_;
  Model model_;
};

constexpr std::array kFaults = {Fault::kIoError, Fault::kDiskFull, Fault::kPowerCut};

void fail_at_every_step(const Operation& operation) {
  for (const Fault fault : kFaults) {
    uint64_t steps = 0;
    for (bool has_struck = true; has_struck && !testing::Test::HasFailure(); ++steps) {
      Simulation simulation(steps);
      for (const Operation& each : {insert(0, 9), insert(9, 6), erase(5, 0)}) {
        simulation.run(each);
      }
      has_struck = simulation.run_with(operation, fault, steps);
      simulation.run(update(2, 0));
      simulation.expect_survival_of_a_power_cut();
    }
    EXPECT_GT(steps, 3);
  }
}

TEST(Failures, AtEveryStepOfAnInsert) {
  fail_at_every_step(insert(100, 5));
}

TEST(Failures, AtEveryStepOfADelete) {
  fail_at_every_step(erase(3, 1));
}

TEST(Failures, AtEveryStepOfAnUpdate) {
  fail_at_every_step(update(3, 1));
}

TEST(Failures, AtEveryStepOfAMerge) {
  fail_at_every_step(without_effect("OPTIMIZE t"));
}

TEST(Failures, AtEveryStepOfAVacuum) {
  fail_at_every_step(without_effect("VACUUM"));
}

std::pair<uint64_t, uint64_t> seeds() {
  const char* variable = std::getenv("WINNOW_TEST_SEEDS");
  const std::string text = variable ? variable : "6";
  const size_t colon = text.find(':');
  return {colon == std::string::npos ? 0 : std::stoull(text), std::stoull(text.substr(colon + 1))};
}

TEST(Failures, AtRandomInALongHistory) {
  const auto [first_seed, end_seed] = seeds();
  for (uint64_t seed = first_seed; seed < end_seed && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    std::mt19937_64 random(seed);
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    Simulation simulation(seed);
    for (int round = 0; round < 60 && !HasFailure(); ++round) {
      const int divisor = 1 + below(9);
      const std::array operations = {
          insert(20 * round, 1 + below(20)),
          insert(20 * round, 1),
          erase(divisor, below(divisor)),
          update(divisor, below(divisor)),
          upsert(below(20 * round + 1), 1 + below(20)),
          in_transaction(insert(20 * round, 7), update(divisor, 0)),
          in_transaction(update(2, 0), erase(divisor + 1, 0)),
          without_effect("OPTIMIZE t"),
          without_effect("VACUUM"),
      };
      const Operation& operation = operations[random() % operations.size()];
      const Fault fault = kFaults[random() % kFaults.size()];
      simulation.run_with(operation, fault, random() % 60);
    }
    simulation.expect_survival_of_a_power_cut();
  }
}

}  // namespace
}  // namespace winnow
