#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/test_database.h"

namespace winnow {
namespace {

class ThinnedScan : public testing::TestWithParam<size_t> {
 protected:
  static Settings with_blocks_of(size_t rows) {
    Settings settings = settings_without_merges();
    settings.storage.block_rows = rows;
    return settings;
  }

  TestDatabase database{with_blocks_of(GetParam())};
};

TEST_P(ThinnedScan, GivesTheRowsThatAreLeftAndFailsOnNoOther) {
  constexpr const char* kIsDeleted =
      "n % 97 = 0 OR n BETWEEN 1000 AND 1300 OR (n > 2000 AND n % 2 = 0)";
  database.run(
      "CREATE TABLE t AS SELECT n, 'took ' || n || ' ms' AS message, n / 7 AS bunch "
      "FROM generate_series(1, 3001) n");
  database.run(fmt::format("CREATE TABLE kept AS SELECT * FROM t WHERE NOT ({})", kIsDeleted));
  database.run(fmt::format("DELETE FROM t WHERE {}", kIsDeleted));
  for (const char* condition :
       {"true", "bunch <> 20 AND NOT n < 50", "message LIKE '%k%ms'", "n % 5 < 2",
        "100 / (n % 97) > 1", "message LIKE 'took%' AND 9 / (n % 97) < 3",
        "bunch IN (13, 27, 150, 300, 428)", "n > (SELECT min(n) FROM kept)"}) {
    for (const char* wanted : {"count(*)", "count(*), sum(n), max(message)"}) {
      const auto answer = [&](const char* table) {
        return database.run(fmt::format("SELECT {} FROM {} WHERE {}", wanted, table, condition))
            .answer();
      };
      EXPECT_EQ(answer("t"), answer("kept")) << condition;
    }
  }
  EXPECT_EQ(database.attempt("SELECT n FROM t WHERE 1 / (n - 98) > 0").answer(), "ERROR 22012");
}

INSTANTIATE_TEST_SUITE_P(BlockRows, ThinnedScan, testing::Values(3, 64, 100, 1024));

}  // namespace
}  // namespace winnow
