// Changes of schema that meet other sessions' work, and views that nest too deeply.

#include <gtest/gtest.h>

#include "tests/support/test_database.h"

namespace winnow {
namespace {

/// One session runs `pending` in a block, another commits `meanwhile`, and the first commits.
struct Race {
  const char* pending;
  const char* meanwhile;
  const char* outcome;  ///< Of the COMMIT.
  const char* rows;     ///< Of the table afterwards, which began with the row (1, 'a').
};

constexpr const char* kInsert = "INSERT INTO t VALUES (2, NULL)";
constexpr const char* kRetype = "ALTER TABLE t ALTER n TYPE int USING n * 10";
constexpr const char* kAdd = "ALTER TABLE t ADD c int NOT NULL DEFAULT 7";
constexpr const char* kRequire = "ALTER TABLE t ALTER s SET NOT NULL";
constexpr const char* kView = "CREATE VIEW v AS SELECT s FROM t";
constexpr const char* kConflict = "ERROR 40001";

constexpr Race kRaces[] = {
    {kInsert, kAdd, "COMMIT", "1|a|7; 2|NULL|7"},
    {kAdd, kInsert, "COMMIT", "1|a|7; 2|NULL|7"},
    {kInsert, "ALTER TABLE t DROP s", "COMMIT", "1; 2"},
    {kInsert, "ALTER TABLE t RENAME s TO z", "COMMIT", "1|a; 2|NULL"},
    {kInsert, kRetype, kConflict, "10|a"},
    {kRetype, kInsert, kConflict, "1|a; 2|NULL"},
    {kInsert, "ALTER TABLE t ADD c int DEFAULT random() * 0", kConflict, "1|a|0"},
    {kInsert, kRequire, kConflict, "1|a"},
    {"INSERT INTO t VALUES (2, 'b')", kRequire, "COMMIT", "1|a; 2|b"},
    {kRequire, kInsert, "ERROR 23502", "1|a; 2|NULL"},
    {kAdd, "ALTER TABLE t ADD d text", kConflict, "1|a|NULL"},
    {kInsert, "TRUNCATE t", "COMMIT", "2|NULL"},
    {"TRUNCATE t", kInsert, "COMMIT", "2|NULL"},
    {"TRUNCATE t", "TRUNCATE t", kConflict, "(none)"},
    {"TRUNCATE t", kRetype, kConflict, "10|a"},
    {kRetype, "TRUNCATE t", kConflict, "(none)"},
    {kView, "ALTER TABLE t DROP s", kConflict, "1"},
    {kView, "ALTER TABLE t DROP n", "COMMIT", "a"},
    {"ALTER TABLE t ALTER s TYPE varchar", kView, kConflict, "1|a"},
    {"DROP TABLE t", kView, kConflict, "1|a"},
};

TEST(SchemaChanges, LandBesideOtherWorkOrFail) {
  for (const Race& race : kRaces) {
    SCOPED_TRACE(fmt::format("{}, and meanwhile {}", race.pending, race.meanwhile));
    TestDatabase database;
    database.run("CREATE TABLE t AS SELECT 1 AS n, 'a' AS s");
    database.run("BEGIN");
    database.run(race.pending);
    {
      Session other(database.engine());
      EXPECT_FALSE(run_statement(other, race.meanwhile).error);
    }
    EXPECT_EQ(database.attempt("COMMIT").answer(), race.outcome);
    EXPECT_EQ(database.run("SELECT * FROM t ORDER BY 1").answer(), race.rows);
    database.restart();
    EXPECT_EQ(database.run("SELECT * FROM t ORDER BY 1").answer(), race.rows);
  }
}

TEST(Views, NestUpToALimit) {
  constexpr int kLevels = 150;
  TestDatabase database;
  database.run("BEGIN");
  database.run("CREATE VIEW v0 AS SELECT 0 AS n");
  for (int level = 1; level <= kLevels; ++level) {
    database.run(fmt::format("CREATE VIEW v{} AS SELECT n + 1 AS n FROM v{}", level, level - 1));
  }
  database.run("COMMIT");
  EXPECT_EQ(database.run("SELECT n FROM v30").answer(), "30");
  EXPECT_EQ(database.attempt(fmt::format("SELECT n FROM v{}", kLevels)).answer(), "ERROR 54001");
}

}  // namespace
}  // namespace winnow
