#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/test_database.h"

namespace winnow {
namespace {

auto counts_of(const FunnelCounters& funnel) {
  return std::tuple(funnel.partitions_pruned_by_range, funnel.partitions_pruned_by_bloom,
                    funnel.partitions_pruned_by_index, funnel.partitions_checked,
                    funnel.partitions_unfiltered, funnel.absent_keys_probed,
                    funnel.absent_keys_passed, funnel.false_positives, funnel.partitions_read);
}

/// A look-up by itself goes through the tables. One with a second condition asks each partition.
void expect_same_funnel(TestDatabase& database, const std::string& condition) {
  const std::string look_up = "SELECT count(*), sum(g) FROM t WHERE " + condition;
  const Outcome sifted = database.run(look_up);
  const Outcome screened = database.run(look_up + " AND g > -1");
  EXPECT_EQ(sifted.answer(), screened.answer()) << condition;
  EXPECT_EQ(counts_of(sifted.funnel), counts_of(screened.funnel)) << condition;
}

TEST(ProbeTables, RuleOutJustWhatTheFunnelWould) {
  Settings settings = settings_without_merges();
  settings.storage.max_partition_rows = 20;
  TestDatabase database(settings);
  const auto rows = [](int first, int last) {
    return fmt::format(
        "SELECT g, nullif(g % 700 / 2 * 2 - 300, 8) AS n, CASE WHEN g % 500 > 40 THEN "
        "'é' || g * 7 % 1000 END AS id, 'request-' || g / 3 AS alike, 'order ' || g % 900 || ' "
        "sent' AS body "
        "FROM generate_series({}, {}) g",
        first, last);
  };
  database.run("CREATE TABLE t AS " + rows(0, 5999));

  for (const std::string& change :
       {std::string("SELECT"), "INSERT INTO t " + rows(6000, 6099),
        std::string("DELETE FROM t WHERE g % 7 = 0 OR g < 100"),
        std::string("ALTER TABLE t ADD late int DEFAULT 3"), "INSERT INTO t " + rows(6100, 6199),
        std::string("ALTER TABLE t ALTER n TYPE bigint")}) {
    database.run(change);
    for (int key = -302; key < 1000; key += 131) {
      expect_same_funnel(database, fmt::format("n = {}", key));
      expect_same_funnel(database, fmt::format("n IN ({}, {}, 398)", key, -key));
      expect_same_funnel(database, fmt::format("id IN ('', 'é{}', 'é999')", key));
      expect_same_funnel(database, fmt::format("alike = 'request-{}'", key));
      expect_same_funnel(database, fmt::format("has_token(body, '{}')", std::abs(key)));
    }
  }
  expect_same_funnel(database, "late = 3");
  EXPECT_GT(database.run("SELECT FROM t WHERE id = 'é5'").funnel.partitions_pruned_by_bloom, 0);
}

}  // namespace
}  // namespace winnow
