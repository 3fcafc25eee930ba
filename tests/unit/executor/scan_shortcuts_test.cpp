// The quicker ways through a scan, each against the plain way to the same answer.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "executor/operators/time_cut_off.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

/// Of a statement with all the rules, once it is found to be the same without `rule`.
Outcome same_without(TestDatabase& database, std::string_view rule, const std::string& sql) {
  database.run(fmt::format("SET disabled_rules = '{}'", rule));
  const std::string expected = database.run(sql).answer();
  database.run("RESET disabled_rules");
  Outcome outcome = database.run(sql);
  EXPECT_EQ(outcome.answer(), expected) << sql;
  return outcome;
}

TEST(KeyScreens, LoseNoRowAndPassNoOther) {
  TestDatabase database;
  // Two values of `twin` share each tail, and so pass a screen together.
  database.run(
      "CREATE TABLE t AS SELECT g, CASE WHEN g % 9000 > 0 THEN md5((g / 5)::text) END AS id, "
      "g / 5 % 2 || md5((g / 10)::text) AS twin, '10.0.0.0'::inet + g / 5 AS ip, "
      "md5((g / 5)::text)::uuid AS request, "
      "CASE WHEN g % 2 = 0 THEN 'timeout after ' ELSE 'done in ' END || g AS message "
      "FROM generate_series(0, 19999) g");
  database.run("DELETE FROM t WHERE g % 7 = 0 AND g > 10000");
  for (const auto& [condition, count] : std::vector<std::pair<std::string, size_t>>{
           {"id = md5('300')", 5},
           {"id = md5('1800')", 4},
           {"id = md5('2100')", 4},
           {"id = upper(md5('300'))", 0},
           {"id IN (md5('0'), md5('300'), md5('3999'), NULL, 'short')", 13},
           {"id IN (md5('300'), md5('301')) AND message LIKE '%timeout%'", 5},
           {"id IN (md5('300'), md5('301')) AND 1 / (g - 1510) < 1", 10},
           {"id = md5('300') OR g = 1510", 6},
           {"id IN (md5('300'), md5('301')) AND ip = '10.0.1.45'", 5},
           {"twin = 0 || md5('150')", 5},
           {"request = md5('300')::uuid", 5},
           {"id = (SELECT md5('300'))", 5}}) {
    const std::string sql = "SELECT * FROM t WHERE " + condition;
    EXPECT_EQ(same_without(database, "extract_keys", sql).rows.size(), count) << condition;
  }
  for (const char* condition :
       {"id = md5('300')", "ip = '10.0.1.44'", "request IN (md5('300')::uuid, md5('0')::uuid)"}) {
    const FunnelCounters funnel =
        database.run(fmt::format("SELECT * FROM t WHERE {}", condition)).funnel;
    EXPECT_GT(funnel.rows_screened_out, funnel.rows_read * 9 / 10) << condition;
  }
}

TEST(SmallDictionaries, AreFilteredAndGroupedByTheirCodes) {
  TestDatabase database;
  for (const int entries : {1, 4, 5, 31, 32, 33}) {
    database.run(
        fmt::format("CREATE TABLE t AS SELECT g, nullif(g * 7 % {}, 3) * 1000003 + 500 AS code "
                    "FROM generate_series(0, 2999) g",
                    entries));
    for (const char* test : {"= 500", "> 29000000", "<> 500", "IS NULL", "< 4000600", "< 0"}) {
      // `g * 0` makes the vector flat.
      const auto sums_by = [&](std::string_view key) {
        return database
            .run(fmt::format(
                "SELECT {0}, count(*), sum(g) FROM t WHERE {0} {1} GROUP BY 1 ORDER BY 1", key,
                test))
            .answer();
      };
      EXPECT_EQ(sums_by("code"), sums_by("code + g * 0")) << entries << " " << test;
    }
    database.run("DROP TABLE t");
  }
}

TEST(SumsOfFewGroups, AreExactHoweverLargeTheValues) {
  TestDatabase database;
  for (const int bits : {10, 51, 52, 53, 54, 55, 56, 63}) {
    for (const char* sign : {"", "-"}) {
      database.run(
          fmt::format("CREATE TABLE t AS SELECT (g % 100 = 0)::int AS k, {}({}::bigint - g) AS n "
                      "FROM generate_series(0, 3002) g",
                      sign, (uint64_t{1} << bits) - 1));
      const auto totals_of = [&](std::string_view value) {
        return database
            .run(fmt::format("SELECT k, sum({0}), avg({0}) FROM t GROUP BY k ORDER BY k", value))
            .answer();
      };
      EXPECT_EQ(totals_of("n"), totals_of("n::numeric")) << sign << bits;
      database.run("DROP TABLE t");
    }
  }
}

Vector times_of(std::initializer_list<std::optional<int64_t>> times) {
  Vector vector = Vector::flat(kTimestamp, times.size());
  for (size_t row = 0; const auto& time : times) {
    vector.set_value(row++, time ? Value::of(kTimestamp, *time) : Value(kTimestamp));
  }
  return vector;
}

TEST(TimeCutOffs, AreKnownOnceAllBatchesTogetherHaveEnoughRows) {
  TimeCutOff cut_off;
  cut_off.note(times_of({50, std::nullopt, 10}), /*descending=*/false, 3);
  EXPECT_EQ(cut_off.last_wanted_rank(), INT64_MAX);
  cut_off.note(times_of({70}), /*descending=*/false, 3);
  EXPECT_EQ(cut_off.last_wanted_rank(), 70);
  cut_off.note(times_of({90, 60, 40, 55, 10, 45}), /*descending=*/false, 3);
  EXPECT_EQ(cut_off.last_wanted_rank(), 40);
}

TEST(TimeCutOffs, StopAScanWhoseMorselsGrow) {
  Settings settings = settings_without_merges();
  settings.threads = 1;
  settings.storage = {.block_rows = 16, .max_partition_rows = 4000};
  TestDatabase database(settings);
  database.run(
      "CREATE TABLE t AS SELECT timestamp '2026-01-01' + "
      "(g / 3 - CASE WHEN g % 501 = 0 THEN 900 ELSE 0 END) * interval '1 s' AS ts, g "
      "FROM generate_series(0, 9999) g");
  for (const char* direction : {"ASC", "DESC"}) {
    for (const size_t limit : {1, 10, 100, 300}) {
      const Outcome outcome =
          same_without(database, "limit_sorts",
                       fmt::format("SELECT * FROM t WHERE g % 10 = 1 ORDER BY ts {}, g LIMIT {}",
                                   direction, limit));
      EXPECT_LE(outcome.funnel.rows_read, 13 * limit + 600) << direction << limit;
    }
  }
}

}  // namespace
}  // namespace winnow
