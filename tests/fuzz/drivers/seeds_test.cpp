// Replays the seeds in any build, with no fuzzer.

#include <filesystem>

#include <gtest/gtest.h>

#include "tests/fuzz/finding.h"
#include "tests/fuzz/sql_mutator.h"
#include "tests/support/test_database.h"

namespace winnow::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr Patience kAmplePatience = std::chrono::minutes(1);

class Seeds : public testing::TestWithParam<const char*> {};

// A seed that is refused by mistake no longer leads the fuzzer to the code that it was written for.
TEST_P(Seeds, AreAcceptedUnlessTheirNamesSayOtherwise) {
  const std::unique_ptr<Target> target = make_target(GetParam(), kAmplePatience);
  size_t count = 0;
  for (const fs::path& path :
       fs::directory_iterator(fs::path(WINNOW_SOURCE_DIR "/tests/fuzz/seeds") / GetParam())) {
    // A finding ends the process, so the name goes first.
    fmt::print(stderr, "{}\n", path.string());
    const bool is_refused = target->run(Input(read_file(path))) == Verdict::kRefused;
    EXPECT_EQ(is_refused, path.filename().string().starts_with("refused_")) << path;
    ++count;
  }
  EXPECT_GT(count, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Seeds, testing::Values("wire", "http", "sql", "files"),
                         [](const auto& instance) { return instance.param; });

TEST(FindingDeathTest, AFailedCheckOrAStrayExceptionIsOne) {
  EXPECT_DEATH(attempt([] { WINNOW_CHECK(false); }), "FINDING: a check failed");
  EXPECT_DEATH(attempt([] { return std::string().at(1); }), "FINDING: XX000");
  EXPECT_EQ(attempt([] { throw not_supported("this"); }), Verdict::kRefused);
}

TEST(SqlMutator, OftenLeavesAStatementThatRuns) {
  constexpr uint32_t kRounds = 200;
  const std::unique_ptr<Target> target = make_target("sql", Patience(200));
  uint32_t accepted = 0;
  for (uint32_t seed = 1; seed <= kRounds; ++seed) {
    const std::string sql = mutate_sql("SELECT length(id), 'a' FROM t WHERE i = 1", seed);
    accepted += target->run(Input('\n' + sql)) == Verdict::kAccepted ? 1 : 0;
  }
  EXPECT_GT(accepted, kRounds / 3);
}

}  // namespace
}  // namespace winnow::fuzz
