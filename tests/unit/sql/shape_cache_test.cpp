#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "tests/support/test_database.h"

namespace winnow {
namespace {

/// Two statements, with `{0}` for a digit in which they differ.
struct Shape {
  const char* sql;
  bool is_reused;
};

constexpr Shape kShapes[] = {
    {"SELECT n FROM t WHERE id = 'k{0}'", true},
    {"SELECT id, {0}, '{0}' FROM t WHERE n IN ({0}, 9) OR id LIKE '%{0}' ORDER BY n", true},
    {"SELECT * FROM t a JOIN t b ON a.n = b.n + {0} ORDER BY 1 LIMIT {0} OFFSET {0}", true},
    {"SELECT {0} UNION ALL SELECT max(g) FROM generate_series(0, {0}) g HAVING {0} > 1", true},
    {"SELECT date '2026-01-0{0}', trim('{0}' FROM '12'), substring('abc' FOR {0})", true},
    {"SELECT 'k{0}'::int", true},
    {"SELECT 'é{0}', nosuch", true},
    {"SELECT 3 - n, n FROM t ORDER BY {0}", false},
    {"SELECT -{0}", false},
    {"SELECT * FROM t WHERE n - 3 IN (-{0})", false},
    {"SELECT {0}.5", false},
    {"SELECT 1e{0}", false},
    {"SELECT 1.2345::numeric(9, {0})", false},
    {"SELECT interval '{0}' day", false},
    {"SELECT 'it''s {0}'", false},
    {"SELECT '{0}'''", false},
    {"SELECT E'\\x4{0}'", false},
    {"SELECT $$'{0}'$$", false},
    {"SELECT \"'{0}'\" FROM (SELECT 7, 8) s (\"'1'\", \"'2'\")", false},
    {"SELECT c_{0} FROM (SELECT 7, 8) s (c_1, c_2)", false},
    {"SELECT /* ' */ {0} /* ' */", false},
    {"SELECT (SELECT {0}), (SELECT 1) GROUP BY (SELECT 1)", false},
    {"WITH w AS (SELECT '{0}') SELECT * FROM w", false},
    {"SELECT count(*) FILTER (WHERE n > {0}) FROM t", false},
    {"SELECT n / {0} FROM t GROUP BY n / {0} ORDER BY 1", false},
};

std::string told(const Outcome& outcome) {
  return outcome.error ? fmt::format("{} at {}", outcome.error->message(),
                                     outcome.error->offset().value_or(0))
                       : outcome.answer();
}

TEST(ShapeCache, GivesWhatAFreshParseWould) {
  TestDatabase database;
  database.run("CREATE TABLE t AS SELECT n, 'k' || n AS id FROM generate_series(1, 5) n");
  const ShapeCache& shapes = database.engine().shapes();
  for (const auto& [pattern, is_reused] : kShapes) {
    const std::string first = fmt::format(fmt::runtime(pattern), 1);
    const std::string second = fmt::format(fmt::runtime(pattern), 2);
    // No text of this length is kept.
    const std::string expected = told(database.attempt(second + std::string(10'000, ' ')));

    database.attempt(first);
    const uint64_t hits = shapes.hit_count();
    EXPECT_EQ(told(database.attempt(second)), expected) << second;
    EXPECT_EQ(shapes.hit_count() - hits, is_reused ? 1 : 0) << second;
    EXPECT_EQ(told(database.attempt(second)), expected) << second;
  }
}

TEST(ShapeCache, ServesALongListThatComesAgainButNoTextWhoseMemoryIsCharged) {
  TestDatabase database;
  database.run(
      "CREATE TABLE t AS SELECT n, lpad(n::text, 32, '0') id FROM generate_series(1, 300) n");
  const ShapeCache& shapes = database.engine().shapes();
  const auto sum_of_hundred_from = [&](int first) {
    std::vector<std::string> ids;
    for (int n = first; n < first + 100; ++n) {
      ids.push_back(fmt::format("'{:032}'", n));
    }
    return database.run(fmt::format("SELECT sum(n) FROM t WHERE id IN ({})", fmt::join(ids, ", ")))
        .answer();
  };
  const uint64_t hits = shapes.hit_count();
  EXPECT_EQ(sum_of_hundred_from(1), "5050");
  EXPECT_EQ(sum_of_hundred_from(101), "15050");
  EXPECT_EQ(shapes.hit_count(), hits);
  EXPECT_EQ(sum_of_hundred_from(201), "25050");
  EXPECT_EQ(shapes.hit_count(), hits + 1);

  const std::string many_tokens = fmt::format("SELECT min(coalesce({})) FROM t",
                                              fmt::join(std::vector<std::string>(2000, "n"), ","));
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(database.run(many_tokens).answer(), "1");
  }
  EXPECT_EQ(shapes.hit_count(), hits + 1);
}

TEST(ShapeCache, TakesNoTextThatIsNotValid) {
  TestDatabase database;
  database.run("SELECT 'ab'");
  EXPECT_EQ(database.attempt("SELECT 'a\xff'").answer(), "ERROR 22021");
  EXPECT_EQ(database.attempt(std::string_view("SELECT 'a\0'", 11)).answer(), "ERROR 22021");
}

}  // namespace
}  // namespace winnow
