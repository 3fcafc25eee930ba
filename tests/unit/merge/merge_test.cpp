#include <gmock/gmock.h>

#include "storage/merge/merger.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

/// The numbers 0 to 29, in three partitions whose times interleave.
class Merges : public testing::Test {
 protected:
  void SetUp() override {
    database.run("CREATE TABLE t (ts timestamptz, n int, id text)");
    for (int part = 0; part < 3; ++part) {
      database.run(
          fmt::format("INSERT INTO t SELECT to_timestamp(n / 2), n, 'id' || n FROM "
                      "generate_series({}, 29, 3) n",
                      part));
    }
  }

  std::string ask(std::string_view sql) { return database.attempt(sql).answer(); }

  std::string formats() {
    return ask("SELECT format_version, row_count, deleted_rows FROM system.partitions ORDER BY 1");
  }

  void set_filters(bool enabled) {
    database.settings.partition_bloom.enabled = enabled;
    database.engine().replace_settings(database.settings);
  }

  /// Runs `sql` once the merge has read its inputs, and before it commits.
  void optimize_around(std::string sql) {
    Engine& engine = database.engine();
    const auto for_each = [&](size_t count, const std::function<void(size_t)>& body) {
      if (!sql.empty()) {
        database.run(std::exchange(sql, ""));
      }
      for (size_t index = 0; index < count; ++index) {
        body(index);
      }
    };
    const TableId table = engine.database().snapshot()->find("t")->schema->id;
    engine.merger().optimize(table, {engine.settings(), engine.memory(), for_each, [] {}});
    ASSERT_EQ(sql, "");
  }

  void optimize_elsewhere() {
    Session other(database.engine());
    ASSERT_EQ(run_statement(other, "OPTIMIZE t").answer(), "OPTIMIZE");
  }

  /// Those of the first numbers that are gone, which must be so after a restart too.
  std::string missing() {
    const auto find = [this] {
      EXPECT_EQ(ask("SELECT count(*) - count(DISTINCT n) FROM t"), "0");
      return ask("SELECT generate_series(0, 29) EXCEPT SELECT n FROM t ORDER BY 1");
    };
    std::string found = find();
    database.restart();
    EXPECT_EQ(find(), found);
    return found;
  }

  TestDatabase database;
};

TEST_F(Merges, SortByTimeAndDropDeletedRows) {
  database.run("DELETE FROM t WHERE n IN (0, 4, 29)");
  EXPECT_EQ(formats(), "4|10|1; 4|10|1; 4|10|1");
  database.run("OPTIMIZE t");
  EXPECT_EQ(formats(), "4|27|0");
  // Of two rows with one time, the one that arrived first stays first.
  EXPECT_EQ(ask("SELECT n FROM t LIMIT 8"), "1; 3; 2; 5; 6; 7; 9; 8");
  EXPECT_EQ(missing(), "0; 4; 29");
  EXPECT_EQ(ask("SELECT n FROM t WHERE id IN ('id4', 'id5')"), "5");
}

TEST_F(Merges, WriteTheFormatThatIsConfiguredWhenTheyRun) {
  set_filters(false);
  database.run("OPTIMIZE t");
  EXPECT_EQ(formats(), "3|30|0");
  EXPECT_EQ(ask("SELECT count(*) FROM system.bloom_filters"), "0");

  set_filters(true);
  EXPECT_EQ(formats(), "3|30|0");
  database.run("OPTIMIZE t");
  EXPECT_EQ(formats(), "4|30|0");
  EXPECT_EQ(ask("SELECT column_name, distinct_values FROM system.bloom_filters"), "n|30; id|30");

  const std::string path = ask("SELECT path FROM system.partitions");
  database.run("OPTIMIZE t");
  EXPECT_EQ(ask("SELECT path FROM system.partitions"), path);
}

TEST_F(Merges, LeaveTheFormatOfAPartitionThatIsNotEligible) {
  set_filters(false);
  database.run("DELETE FROM t WHERE n = 0");
  database.run("VACUUM t");
  EXPECT_EQ(formats(), "3|9|0; 4|10|0; 4|10|0");
}

TEST_F(Merges, KeepWhatWasDeletedWhileTheyRanDeleted) {
  database.run("DELETE FROM t WHERE n IN (1, 3)");
  optimize_around("DELETE FROM t WHERE n IN (0, 4, 17, 29)");
  EXPECT_EQ(formats(), "4|28|4");
  EXPECT_EQ(missing(), "0; 1; 3; 4; 17; 29");
}

TEST_F(Merges, ReviveNothingOfAnInputThatWentMeanwhile) {
  optimize_around("DELETE FROM t WHERE n % 3 = 1");
  EXPECT_EQ(missing(), "1; 4; 7; 10; 13; 16; 19; 22; 25; 28");
}

TEST_F(Merges, ReviveNothingAfterATruncate) {
  optimize_around("TRUNCATE t");
  EXPECT_EQ(formats(), "(none)");
}

TEST_F(Merges, DuplicateNothingThatWasUpdatedMeanwhile) {
  optimize_around("UPDATE t SET id = 'new' WHERE n < 5");
  EXPECT_EQ(missing(), "(none)");
  EXPECT_EQ(ask("SELECT count(*) FROM t WHERE id = 'new'"), "5");
}

TEST_F(Merges, LeaveNoFileOfATableThatWasDroppedMeanwhile) {
  optimize_around("DROP TABLE t");
  EXPECT_TRUE(std::filesystem::is_empty(database.settings.data_dir + "/partitions"));
}

TEST_F(Merges, NeverFailADeleteThatCommitsAfterThem) {
  database.run("DELETE FROM t WHERE n IN (1, 3)");
  database.run("BEGIN ISOLATION LEVEL REPEATABLE READ");
  database.run("DELETE FROM t WHERE n IN (0, 4)");
  optimize_elsewhere();
  database.run("DELETE FROM t WHERE n IN (17, 29)");
  set_filters(false);
  optimize_elsewhere();
  EXPECT_EQ(ask("COMMIT"), "COMMIT");
  EXPECT_EQ(formats(), "3|28|4");
  EXPECT_EQ(missing(), "0; 1; 3; 4; 17; 29");
}

TEST_F(Merges, DoNotHideAConflict) {
  database.run("BEGIN");
  database.run("UPDATE t SET id = 'new' WHERE n = 7");
  {
    Session other(database.engine());
    run_statement(other, "DELETE FROM t WHERE n = 7");
  }
  optimize_elsewhere();
  EXPECT_EQ(ask("COMMIT"), "ERROR 40001");
  EXPECT_EQ(missing(), "7");
}

TEST_F(Merges, LeaveAnOlderSnapshotItsRows) {
  Session reader(database.engine());
  run_statement(reader, "BEGIN ISOLATION LEVEL REPEATABLE READ");
  run_statement(reader, "SELECT 1 FROM t");
  database.run("DELETE FROM t WHERE n < 10");
  database.run("OPTIMIZE t");
  EXPECT_EQ(run_statement(reader, "SELECT count(id) FROM t").answer(), "30");
}

TEST_F(Merges, GoAroundADamagedPartitionAndThenNameIt) {
  const std::string path = ask("SELECT min(path) FROM system.partitions") + "/data.hdx";
  database.stop();
  const std::filesystem::path file = database.settings.data_dir + "/" + path;
  write_file(file, std::string(read_file(file).size(), 'x'));
  database.start();

  const Outcome outcome = database.attempt("OPTIMIZE t");
  ASSERT_EQ(outcome.answer(), "ERROR XX001");
  EXPECT_THAT(outcome.error->message(), testing::HasSubstr(path));
  EXPECT_EQ(ask("SELECT row_count FROM system.partitions ORDER BY 1"), "10; 20");
  database.run("TRUNCATE t");
  EXPECT_EQ(formats(), "(none)");
}

}  // namespace
}  // namespace winnow
