#include <atomic>
#include <latch>
#include <map>
#include <thread>

#include <gmock/gmock.h>

#include "core/time/timestamp.h"
#include "executor/shared_commits.h"
#include "storage/merge/expiry.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

constexpr int kThreads = 4;

/// Runs `work` on each thread with a session of its own, while another merges and erases.
void race(TestDatabase& database, const std::function<void(Session&, int)>& work) {
  std::jthread upkeep([&](const std::stop_token& stop) {
    Session session(database.engine());
    while (!stop.stop_requested()) {
      EXPECT_EQ(run_statement(session, "OPTIMIZE t").answer(), "OPTIMIZE");
      EXPECT_EQ(run_statement(session, "VACUUM t").answer(), "VACUUM");
    }
  });
  std::array<std::jthread, kThreads> workers;
  for (int thread = 0; thread < kThreads; ++thread) {
    workers[thread] = std::jthread([&, thread] {
      Session session(database.engine());
      work(session, thread);
    });
  }
}

TEST(Conflicts, FailTheTransactionThatCommitsSecond) {
  TestDatabase database;
  Session other(database.engine());
  database.run("CREATE TABLE t AS SELECT n AS id, 0 AS total FROM generate_series(1, 3) n");
  for (const char* begin : {"BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ"}) {
    database.run(begin);
    database.run("UPDATE t SET total = total + 10 WHERE id IN (1, 2)");
    EXPECT_EQ(run_statement(other, "UPDATE t SET total = total + 1 WHERE id = 1").tag, "UPDATE 1");
    EXPECT_EQ(database.attempt("COMMIT").answer(), "ERROR 40001");
  }
  EXPECT_EQ(database.run("SELECT total FROM t ORDER BY id").answer(), "2; 0; 0");
}

TEST(Conflicts, AreOfRowsAndNotOfPartitions) {
  TestDatabase database;
  database.run("CREATE TABLE t AS SELECT generate_series(1, 4) AS id");
  database.run("BEGIN ISOLATION LEVEL REPEATABLE READ");
  database.run("DELETE FROM t WHERE id = 1");
  {
    Session other(database.engine());
    run_statement(other, "DELETE FROM t WHERE id = 2");
  }
  database.run("COMMIT");
  database.restart();
  EXPECT_EQ(database.run("SELECT id FROM t").answer(), "3; 4");
}

/// A table with one row that expires when the test says so, and one that never does.
class ExpiryRace : public testing::Test {
 protected:
  ExpiryRace() {
    database.run("CREATE TABLE t (ts timestamptz, n int) WITH (retention = '1000 years')");
    database.run("INSERT INTO t VALUES ('2001-01-01', 1), (NULL, 2)");
  }

  /// As if it were the year 3500.
  void expire(const std::function<void()>& while_waiting = [] {}) {
    Database& stored = database.engine().database();
    const TableId table = stored.snapshot()->find("t")->schema->id;
    Expiry(stored, table, nullptr).run(int64_t{1530} * 365 * kMicrosPerDay, while_waiting);
  }

  TestDatabase database;
  Session other{database.engine()};
};

TEST_F(ExpiryRace, FailsNoTransactionThatTouchesTheRow) {
  for (const auto& [change, left] :
       std::map<std::string, std::string>{{"DELETE FROM t WHERE n = 1", "2"},
                                          {"UPDATE t SET ts = NULL, n = 3 WHERE n = 1", "2; 3"},
                                          {"TRUNCATE t", "(none)"},
                                          {"ALTER TABLE t ALTER n TYPE bigint", "2"}}) {
    database.run("TRUNCATE t");
    database.run("INSERT INTO t VALUES ('2001-01-01', 1), (NULL, 2)");
    database.run("BEGIN");
    database.run(change);
    expire();
    EXPECT_EQ(run_statement(other, "SELECT n FROM t").answer(), "2");
    EXPECT_EQ(database.attempt("COMMIT").answer(), "COMMIT") << change;
    expire();
    EXPECT_EQ(database.run("SELECT n FROM t ORDER BY n").answer(), left) << change;
  }
}

TEST_F(ExpiryRace, HidesNoConflictOfTwoTransactions) {
  for (const char* step : {"BEGIN", "UPDATE t SET ts = NULL WHERE n = 1"}) {
    database.run(step);
    run_statement(other, step);
  }
  expire();
  EXPECT_EQ(run_statement(other, "COMMIT").answer(), "COMMIT");
  EXPECT_EQ(database.attempt("COMMIT").answer(), "ERROR 40001");
  EXPECT_EQ(database.run("SELECT n FROM t ORDER BY n").answer(), "1; 2");
}

TEST_F(ExpiryRace, LooksAgainAfterAnAlter) {
  Database& stored = database.engine().database();
  const auto before = stored.snapshot()->find("t")->schema;
  std::optional<Transaction> alter(stored);
  alter->take_turn(before->id, [] {});
  expire([&] {
    if (alter) {
      const auto after = std::make_shared<TableSchema>(*before);
      after->columns.back().name = "m";
      alter->apply(change::AlterTable{before->id, before, after});
      alter->commit();
      alter.reset();
    }
  });
  EXPECT_EQ(database.run("SELECT m FROM t").answer(), "2");
}

TEST(Turns, AreWaitedForOnlyUntilTheTimeOut) {
  TestDatabase database;
  database.run("CREATE TABLE t AS SELECT generate_series(1, 2) AS n");
  Session other(database.engine());
  Database& stored = database.engine().database();
  Transaction holder(stored);
  holder.take_turn(stored.snapshot()->find("t")->schema->id, [] {});
  database.run("SET statement_timeout = '50ms'");
  for (const char* change : {"DROP TABLE t", "ALTER TABLE t ADD m int", "DELETE FROM t"}) {
    EXPECT_EQ(database.attempt(change).answer(), "ERROR 57014") << change;
  }
  EXPECT_EQ(run_statement(other, "SELECT n FROM t").answer(), "1; 2");
}

TEST(Conflicts, FailAnInsertThatNeedsADefaultWhichVacuumHasErased) {
  TestDatabase database;
  Session other(database.engine());
  database.run("CREATE TABLE t (n int)");
  database.run("BEGIN");
  database.run("INSERT INTO t VALUES (1)");
  run_statement(other, "ALTER TABLE t ADD owner text DEFAULT 'ada'");
  EXPECT_EQ(run_statement(other, "VACUUM t").answer(), "VACUUM");
  EXPECT_EQ(database.attempt("COMMIT").answer(), "ERROR 40001");
}

TEST(Conflicts, NeverFailASingleStatementOrLoseItsChange) {
  TestDatabase database{Settings()};
  database.run("CREATE TABLE t AS SELECT n AS id, 0 AS total FROM generate_series(1, 50) n");
  race(database, [](Session& session, int /*thread*/) {
    for (int round = 0; round < 25; ++round) {
      EXPECT_EQ(run_statement(session, "UPDATE t SET total = total + 1 WHERE id <= 2").answer(),
                "UPDATE 2");
    }
  });
  database.restart();
  EXPECT_EQ(database.run("SELECT total, count(*) FROM t GROUP BY 1 ORDER BY 1").answer(),
            "0|48; 100|2");
}

TEST(Conflicts, LetOnlyOneStatementDeleteARow) {
  TestDatabase database{Settings()};
  database.run("CREATE TABLE t AS SELECT generate_series(0, 39) AS id");
  std::atomic<int> deleted = 0;
  race(database, [&](Session& session, int /*thread*/) {
    for (int id = 0; id < 30; ++id) {
      const std::string tag =
          run_statement(session, fmt::format("DELETE FROM t WHERE id = {}", id)).answer();
      EXPECT_THAT(tag, testing::AnyOf("DELETE 0", "DELETE 1"));
      deleted += tag == "DELETE 1" ? 1 : 0;
    }
  });
  EXPECT_EQ(deleted, 30);
  EXPECT_EQ(database.run("SELECT min(id), count(*) FROM t").answer(), "30|10");
}

TEST(Conflicts, LetOnlyOneMergeInsertAKey) {
  TestDatabase database{Settings()};
  database.run("CREATE TABLE t (id int, total int)");
  race(database, [](Session& session, int /*thread*/) {
    for (int id = 0; id < 15; ++id) {
      const std::string sql = fmt::format(
          "MERGE INTO t USING (VALUES ({})) s (n) ON id = n WHEN MATCHED THEN UPDATE SET total = "
          "total + 1 WHEN NOT MATCHED THEN INSERT VALUES (n, 1)",
          id);
      EXPECT_EQ(run_statement(session, sql).answer(), "MERGE 1");
    }
  });
  EXPECT_EQ(database.run("SELECT total, count(*) FROM t GROUP BY 1").answer(), "4|15");
}

TEST(Conflicts, ShowReadersNoHalfOfATransfer) {
  TestDatabase database{Settings()};
  database.run("CREATE TABLE t AS SELECT n AS id, 100 AS total FROM generate_series(0, 4) n");
  race(database, [](Session& session, int thread) {
    for (int round = 0; round < 20; ++round) {
      run_statement(session, "BEGIN");
      run_statement(session, fmt::format("UPDATE t SET total = total - 7 WHERE id = {}", thread));
      run_statement(session,
                    fmt::format("UPDATE t SET total = total + 7 WHERE id = {}", round % 5));
      EXPECT_THAT(run_statement(session, "COMMIT").answer(),
                  testing::AnyOf("COMMIT", "ROLLBACK", "ERROR 40001"));
      EXPECT_EQ(run_statement(session, "SELECT count(*), sum(total) FROM t").answer(), "5|500");
    }
  });
}

TEST(SharedCommit, GathersThoseWhoArriveTogetherAndTellsThemAllOfAFailure) {
  const auto schema = std::make_shared<TableSchema>();
  std::vector<size_t> group_sizes;
  std::atomic<int> failures = 0;
  std::latch arrived(kThreads);
  const auto pause = [&](const TableSchema&) {
    arrived.wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  };
  SharedCommits commits(pause, [&](const LooseRows& rows) {
    group_sizes.push_back(rows.batches.size());
    throw Error(sqlstate::kDiskFull, "injected");
  });

  {
    std::array<std::jthread, kThreads> writers;
    for (std::jthread& writer : writers) {
      writer = std::jthread([&] {
        arrived.count_down();
        try {
          commits.commit({schema, {Batch()}});
        } catch (const Error& error) {
          failures += error.state() == sqlstate::kDiskFull ? 1 : 0;
        }
      });
    }
  }
  EXPECT_EQ(failures, kThreads);
  EXPECT_LT(group_sizes.size(), kThreads);
}

}  // namespace
}  // namespace winnow
