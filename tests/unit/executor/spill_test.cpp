// Statements whose rows are several times their memory. The SQL scripts and the differential test
// spill too, but by a threshold, so they cannot show that the limit is kept.

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "executor/spill/spilled_rows.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

struct LargeStatement {
  const char* name;
  const char* sql;
  bool is_ordered = false;
};

// In t, n is unique, g has five rows a value, half of the rows share one `hot`, and `sparse` is
// mostly NULL.
constexpr LargeStatement kLargeStatements[] = {
    {"sort", "SELECT n, label, amount, doc FROM t ORDER BY sparse DESC, label", true},
    {"sort_with_ties", "SELECT n, label FROM t ORDER BY n % 3", true},
    {"sort_with_far_limit", "SELECT * FROM t ORDER BY label, n LIMIT 20 OFFSET 55000", true},
    {"window", "SELECT label, sum(n) OVER (PARTITION BY g ORDER BY n) FROM t", true},
    {"first_of_each", "SELECT DISTINCT ON (n / 2) label FROM t ORDER BY n / 2, g", true},
    {"distinct", "SELECT DISTINCT label, sparse FROM t"},
    {"groups", "SELECT md5(g::text), count(*), sum(amount), min(label) FROM t GROUP BY 1"},
    {"groups_that_list", "SELECT n % 9000, string_agg(repeat(label, 2), ',') FROM t GROUP BY 1"},
    {"count_distinct", "SELECT count(DISTINCT label), count(DISTINCT g), count(*) FROM t"},
    {"count_distinct_by_few", "SELECT n % 3, count(DISTINCT label || g) FROM t GROUP BY 1"},
    {"count_distinct_by_many",
     "SELECT hot, count(DISTINCT label), sum(n) FILTER (WHERE g > 9) FROM t GROUP BY 1"},
    {"ordered_inputs",
     "SELECT n % 50, md5(string_agg(left(label, 2), '' ORDER BY label DESC)) FROM t GROUP BY 1"},
    {"except", "SELECT label FROM t EXCEPT SELECT label FROM t WHERE n % 1000 > 0"},
    {"inner_join", "SELECT a.n, b.label FROM t a JOIN t b ON a.label = b.label AND a.g = b.g"},
    {"full_join",
     "SELECT a.label, b.label FROM t a FULL JOIN t b ON a.sparse = b.n AND a.g <> b.g % 7"},
    {"join_with_a_hot_key",
     "SELECT count(*), count(b.n), max(b.label || a.label) FROM t a LEFT JOIN t b ON a.n = b.hot"},
    {"semi_join",
     "SELECT label FROM t a WHERE EXISTS (SELECT FROM t b WHERE b.g = a.g AND b.label < a.label)"},
    {"not_in", "SELECT n FROM t WHERE label NOT IN (SELECT label FROM t WHERE n % 1000 > 0)"},
    {"in_with_nulls",
     "SELECT nullif(label, md5('7')) IN (SELECT nullif(label, md5('59000')) FROM t WHERE n > 99), "
     "count(*) FROM t GROUP BY 1"},
    {"scalar_subquery", "SELECT n, (SELECT label FROM t b WHERE b.n = a.sparse) FROM t a"},
    {"join_of_sorted_rows",
     "SELECT a.n, b.label FROM (SELECT n, g FROM t ORDER BY g, n OFFSET 1) a "
     "LEFT JOIN t b ON b.n = a.n + 7",
     true},
    {"shared_rows",
     "WITH w AS MATERIALIZED (SELECT label, n FROM t) "
     "SELECT label FROM w UNION ALL SELECT max(label) || sum(n) FROM w",
     true},
};

size_t count_open_files() {
  const std::filesystem::directory_iterator files("/proc/self/fd");
  return std::ranges::count_if(files, [](const std::filesystem::directory_entry& file) {
    std::error_code closed;
    return read_symlink(file, closed).filename().string().starts_with("scratch-");
  });
}

class Spilling : public testing::Test {
 protected:
  void SetUp() override {
    database.settings.threads = 3;
    database.settings.storage = {.block_rows = 256, .max_partition_rows = 7000};
    database.restart();
    database.run(
        "CREATE TABLE t AS SELECT n, n * 7919 % 12007 AS g, md5(n::text) AS label, "
        "CASE WHEN n % 2 = 0 THEN 4 ELSE n END AS hot, "
        "CASE WHEN n % 9 = 0 THEN n / 3 END AS sparse, n / 8.0 AS amount, "
        "jsonb_build_object('n', n % 5) AS doc FROM generate_series(1, 60000) n");
    database.run("SET max_query_memory = '2MB'");
    database.run("SET batch_rows = 256");
  }

  TestDatabase database;
};

class SpillingStatement : public Spilling, public testing::WithParamInterface<LargeStatement> {};

TEST_P(SpillingStatement, GivesTheSameRowsWithinItsLimit) {
  Outcome spilled = database.run(GetParam().sql);
  EXPECT_GT(spilled.spilled_bytes, 0);
  EXPECT_EQ(database.engine().memory().used_bytes(), 0);
  EXPECT_EQ(count_open_files(), 0);

  database.run("SET spill = off");
  EXPECT_EQ(database.attempt(GetParam().sql).answer().substr(0, 20), "ERROR 53200");
  database.run("RESET ALL");
  Outcome held = database.run(GetParam().sql);
  EXPECT_EQ(held.spilled_bytes, 0);

  if (!GetParam().is_ordered) {
    std::ranges::sort(spilled.rows);
    std::ranges::sort(held.rows);
  }
  EXPECT_FALSE(held.rows.empty());
  EXPECT_TRUE(spilled.rows == held.rows) << spilled.rows.size() << " for " << held.rows.size();
}

INSTANTIATE_TEST_SUITE_P(Spill, SpillingStatement, testing::ValuesIn(kLargeStatements),
                         [](const auto& each) { return each.param.name; });

TEST_F(Spilling, ComputesAVolatileKeyOnce) {
  const Outcome outcome = database.run(
      "SELECT count(*) - count(DISTINCT k), sum(c) FROM "
      "(SELECT md5((random() * 30000)::int::text) AS k, count(*) AS c FROM t GROUP BY 1) s");
  EXPECT_EQ(outcome.answer(), "0|60000");
  EXPECT_GT(outcome.spilled_bytes, 0);
}

TEST_F(Spilling, StillFindsASecondRowOfAScalarSubquery) {
  EXPECT_EQ(database
                .attempt("SELECT max((SELECT label FROM t b WHERE b.hot % 2 <> a.n % 2 AND "
                         "b.n % 59990 = a.n + 1)) FROM t a")
                .answer(),
            "ERROR 21000");
}

TEST_F(Spilling, EndsAtItsLimitOnDiskAndLeavesNothing) {
  database.settings.limits.max_query_spill = 1 << 20;
  database.restart();
  database.run("SET max_query_memory = '2MB'");
  const Outcome outcome = database.attempt("SELECT * FROM t ORDER BY label");
  ASSERT_EQ(outcome.answer(), "ERROR 53400");
  EXPECT_THAT(outcome.error->message(), testing::HasSubstr("max_query_spill"));
  EXPECT_EQ(count_open_files(), 0);
  EXPECT_EQ(database.engine().memory().used_bytes(), 0);
}

TEST_F(Spilling, HoldsItsFilesOnlyWhileItsPortalIsOpen) {
  Session& session = database.session();
  std::unique_ptr<Portal> portal =
      session.bind(session.prepare("SELECT * FROM t ORDER BY label").front(), {});
  ASSERT_TRUE(portal->fetch());
  EXPECT_GT(count_open_files(), 0);
  portal.reset();
  EXPECT_EQ(count_open_files(), 0);
}

TEST(SpillFile, RefusesBytesThatAreNotThoseItWrote) {
  const TemporaryFolder folder;
  const std::string& path = folder.path();
  const MemoryAccount memory("none", 0);
  SpillSpace space({.folder = path}, memory);
  SpillFile file(space);
  SpillFile::Extent first = file.append("first");
  const SpillFile::Extent other = file.append("other");
  EXPECT_EQ(std::string_view(file.read(other).get(), other.size), "other");
  first.offset = other.offset;
  EXPECT_THROW(file.read(first), Error);
}

}  // namespace
}  // namespace winnow
