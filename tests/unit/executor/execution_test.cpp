// What SQL scripts cannot show: inputs of many batches, limits on resources, and the pool.

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "core/limits.h"
#include "core/vector/vector_builder.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

/// Row i has n = i, g = i * 7919 % 5003 and label = i % 10, in 12 partitions read by four threads.
class ManyRows : public testing::Test {
 protected:
  static constexpr int64_t kRows = 30'000;

  static int64_t group_of(int64_t row) { return row * 7919 % 5003; }

  void SetUp() override {
    database.settings.threads = 4;
    database.settings.storage = {.block_rows = 128, .max_partition_rows = 2500};
    database.restart();
    std::array columns = {VectorBuilder(kBigInt), VectorBuilder(kBigInt), VectorBuilder(kText)};
    for (int64_t row = 0; row < kRows; ++row) {
      columns[0].append(row);
      columns[1].append(group_of(row));
      columns[2].append<std::string_view>(std::to_string(row % 10));
    }
    database.run("CREATE TABLE t (n bigint, g bigint, label text)");
    Engine& engine = database.engine();
    const Batch rows{{columns[0].finish(), columns[1].finish(), columns[2].finish()}, kRows};
    engine.database().commit(
        {engine.write({engine.database().snapshot()->find("t")->schema, {rows}})});
  }

  TestDatabase database;
};

TEST_F(ManyRows, ComeInTheOrderInWhichTheyAreStored) {
  std::vector<std::string> expected;
  for (int64_t row = 3; row < kRows; row += 10) {
    expected.push_back(std::to_string(row));
  }
  EXPECT_EQ(database.run("SELECT n FROM t WHERE label = '3'").rows, expected);
}

TEST_F(ManyRows, AreGroupedAcrossThreads) {
  std::map<int64_t, std::vector<int64_t>> groups;
  for (int64_t row = 0; row < kRows; ++row) {
    groups[group_of(row)].push_back(row);
  }
  std::vector<std::string> expected;
  for (const auto& [group, rows] : groups) {
    std::set<int64_t> labels;
    std::ranges::transform(rows, std::inserter(labels, labels.end()),
                           [](int64_t row) { return row % 2; });
    expected.push_back(fmt::format("{}|{}|{}|{}|{}", group, rows.size(),
                                   std::accumulate(rows.begin(), rows.end(), 0L), rows.back(),
                                   labels.size()));
  }
  EXPECT_EQ(database
                .run("SELECT g, count(*), sum(n), max(n), count(DISTINCT label::int % 2) FROM t "
                     "GROUP BY g ORDER BY g")
                .rows,
            expected);
}

TEST_F(ManyRows, AreSortedStablyWithOrWithoutALimit) {
  std::vector<int64_t> rows(kRows);
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, std::greater<>(), group_of);
  std::vector<std::string> expected(kRows);
  std::ranges::transform(rows, expected.begin(), [](int64_t row) { return std::to_string(row); });

  EXPECT_EQ(database.run("SELECT n FROM t ORDER BY g DESC").rows, expected);
  for (const int limit : {0, 1, 50, 3000}) {
    EXPECT_THAT(
        database.run(fmt::format("SELECT n FROM t ORDER BY g DESC LIMIT {} OFFSET 7", limit)).rows,
        testing::ElementsAreArray(std::span(expected).subspan(7, limit)));
  }
}

TEST_F(ManyRows, AreNotAllReadForALimit) {
  const Outcome outcome = database.run("SELECT n FROM t LIMIT 2 OFFSET 2600");
  EXPECT_EQ(outcome.answer(), "2600; 2601");
  EXPECT_GE(outcome.funnel.partitions_not_needed, 8);
  EXPECT_EQ(outcome.funnel.partitions_not_needed + outcome.funnel.partitions_read, 12);
}

TEST_F(ManyRows, AreFoundInOneBlockWhoseOtherColumnsAreReadOnlyForAMatch) {
  const FunnelCounters key_only = database.run("SELECT n FROM t WHERE n = 777").funnel;
  EXPECT_EQ(key_only.blocks_read, 1);
  EXPECT_EQ(key_only.rows_read, 128);
  EXPECT_GT(database.run("SELECT * FROM t WHERE n = 777").funnel.data_bytes_read,
            key_only.data_bytes_read);
  EXPECT_EQ(database.run("SELECT * FROM t WHERE n = 777 AND n % 2 = 0").funnel.data_bytes_read,
            key_only.data_bytes_read);
}

TEST_F(ManyRows, FailAQueryThatHoldsTooMuchAndGiveTheMemoryBack) {
  database.run("SET max_query_memory = '1MB'");
  database.run("SET spill = off");
  EXPECT_EQ(database.attempt("SELECT * FROM t ORDER BY g").answer(), "ERROR 53200");
  // The keys alone pass the limit, however few threads take a share of them.
  EXPECT_EQ(database.attempt("SELECT count(DISTINCT repeat(label, 40) || n) FROM t").answer(),
            "ERROR 53200");
  EXPECT_EQ(database.attempt("SELECT n FROM t ORDER BY n DESC LIMIT 1").answer(), "29999");
  EXPECT_EQ(database.engine().memory().used_bytes(), 0);
}

TEST_F(ManyRows, AreAnsweredByTheIndexWhereFiltersExceedTheirBudget) {
  database.settings.partition_bloom.max_memory_bytes = 10'000;
  database.restart();
  const Outcome outcome = database.run("SELECT count(*) FROM t WHERE g = 2000");
  EXPECT_EQ(outcome.answer(), "6");
  EXPECT_GE(outcome.funnel.partitions_unfiltered, 8);
  EXPECT_EQ(outcome.funnel.partitions_read, 6);
}

std::string repeat(std::string_view part, size_t count) {
  std::string text;
  for (; count > 0; --count) {
    text += part;
  }
  return text;
}

TEST(LargeStatements, RunUpToTheLimitOnNestingAndAreRefusedPastIt) {
  TestDatabase database;
  const std::vector<std::pair<std::string_view, std::string_view>> wrappers = {
      {"(", ")"},    {"- ", ""},    {"", " + 0"},
      {"", "::int"}, {"abs(", ")"}, {"CASE WHEN true THEN ", " END"}};
  for (const auto& [before, after] : wrappers) {
    const auto nest = [&](size_t depth) {
      return "SELECT " + repeat(before, depth) + "1" + repeat(after, depth);
    };
    EXPECT_EQ(database.attempt(nest(limits::kMaxExpressionDepth - 2)).answer(), "1")
        << before << after;
    EXPECT_EQ(database.attempt(nest(20'000)).answer(), "ERROR 54001") << before << after;
  }
  EXPECT_EQ(database.attempt("SELECT " + repeat("NOT ", 20'000) + "true").answer(), "ERROR 54001");
  EXPECT_EQ(database.attempt("SELECT " + repeat("nullif(", 60) + "1" + repeat(", 2)", 60)).answer(),
            "ERROR 54001");
  EXPECT_EQ(database.attempt("SELECT 1 " + repeat("/*", 20'000) + repeat("*/", 20'000)).answer(),
            "1");
}

TEST(LargeStatements, CannotMultiplyThemselvesWithoutLimit) {
  TestDatabase database;
  database.run("CREATE TABLE t (n int, s text)");
  database.run("INSERT INTO t VALUES (1, NULL)");
  const std::string doubling = repeat("nullif(", 12) + "n" + repeat(", 2)", 12);
  EXPECT_EQ(database.attempt("SELECT " + doubling + " FROM t LIMIT 1").answer(), "1");
  EXPECT_EQ(database.attempt("SELECT " + repeat(doubling + ", ", 20) + "1 FROM t").answer(),
            "ERROR 54001");

  std::string rows = "INSERT INTO t VALUES (0, '')";
  std::string sums = "SELECT 1 FROM t HAVING true";
  for (size_t n = 1; n <= limits::kMaxResultColumns + 1; ++n) {
    rows += fmt::format(", ({}, '')", n);
    sums += fmt::format(" OR sum({}) > 0", n);
  }
  database.run(rows);
  EXPECT_EQ(
      database.attempt("SELECT max(n || '" + std::string(1 << 20, 'y') + "') FROM t").answer(),
      "ERROR 53200");
  EXPECT_EQ(database.attempt(sums).answer(), "ERROR 54011");
}

TEST(Parameters, MayStandForAnOperandThatIsRepeated) {
  TestDatabase database;
  EXPECT_EQ(database.run("SELECT $1 BETWEEN 1 AND 9000000000", {"5"}).answer(), "t");
}

TEST_F(ManyRows, AreFoundByLongListsAndChains) {
  std::string list = "29999";
  std::string chain = "n = 5";
  for (int key = 0; key < 100'000; ++key) {
    list += fmt::format(", {}", -key);
    chain += key < 2000 ? fmt::format(" OR n = {}", -key) : "";
  }
  const Outcome listed = database.run("SELECT n FROM t WHERE n IN (" + list + ")");
  EXPECT_EQ(listed.answer(), "0; 29999");
  EXPECT_EQ(listed.funnel.blocks_read, 2);
  EXPECT_EQ(database.run("SELECT n FROM t WHERE " + chain).answer(), "0; 5");
}

TEST(WorkerPool, RunsEachIndexOnceAndNeverSharesALane) {
  WorkerPool pool(3);
  std::vector<int> runs(2000);
  std::array<std::atomic<int>, 3> busy{};
  pool.parallel_for(runs.size(), [&](size_t index, size_t lane) {
    EXPECT_EQ(busy.at(lane)++, 0);
    ++runs[index];
    --busy.at(lane);
  });
  EXPECT_THAT(runs, testing::Each(1));
}

TEST(WorkerPool, RethrowsFromALoop) {
  WorkerPool pool(3);
  const auto body = [](size_t index, size_t /*lane*/) { WINNOW_CHECK(index != 50); };
  EXPECT_THROW(pool.parallel_for(100, body), Error);
}

TEST(WorkerPool, DoesNotQueueATaskBehindOneThatBlocks) {
  std::promise<int> from_second;
  std::promise<int> from_first;
  WorkerPool pool(1);
  pool.submit([&] { from_first.set_value(from_second.get_future().get()); });
  pool.submit([&] { from_second.set_value(7); });
  EXPECT_EQ(from_first.get_future().get(), 7);
}

}  // namespace
}  // namespace winnow
