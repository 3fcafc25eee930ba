#include <filesystem>

#include <gtest/gtest.h>

#include "storage/partition/partition_cache.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

constexpr std::string_view kScan = "SELECT sum(n % 1000) FROM t";
constexpr std::string_view kLookUp = "SELECT count(*) FROM t WHERE n = xxhash64(7)";

/// One partition of one column, in 64 blocks. Emptying its file shows what is answered from memory.
class CachedTable {
 public:
  explicit CachedTable(size_t cache_bytes) {
    database.settings.storage.block_cache_bytes = cache_bytes;
    database.restart();
    database.run("CREATE TABLE t AS SELECT xxhash64(g) AS n FROM generate_series(1, 65536) g");
    data_file = std::filesystem::path(database.settings.data_dir) /
                database.run("SELECT path FROM system.partitions").answer() / "data.hdx";
  }

  TestDatabase database;
  std::filesystem::path data_file;
};

TEST(BlockCache, ServesWhatAScanHasReadAndCountsItAlike) {
  CachedTable table(1 << 20);
  const Outcome first = table.database.run(kScan);
  write_file(table.data_file, "");

  const Outcome second = table.database.attempt(kScan);
  EXPECT_EQ(second.answer(), first.answer());
  EXPECT_EQ(second.funnel.data_bytes_read, first.funnel.data_bytes_read);
  EXPECT_EQ(table.database.attempt(kLookUp).answer(), "1");
}

TEST(BlockCache, TakesNothingFromALookUp) {
  CachedTable table(1 << 20);
  table.database.run(kLookUp);
  write_file(table.data_file, "");
  EXPECT_EQ(table.database.attempt(kLookUp).answer(), "ERROR XX001");
}

TEST(BlockCache, KeepsToItsBudget) {
  CachedTable table(300'000);
  const std::string answer = table.database.run(kScan).answer();
  for (int round = 0; round < 40; ++round) {
    EXPECT_EQ(table.database.run(kScan).answer(), answer);
  }
  write_file(table.data_file, "");
  EXPECT_EQ(table.database.attempt(kScan).answer(), "ERROR XX001");
}

TEST(DictionaryCache, TakesALargeDictionaryFromAScanAndNotFromALookUp) {
  TestDatabase database;
  database.run(
      "CREATE TABLE t AS SELECT g, CASE WHEN g % 9 > 0 THEN md5((g * 7919 % 5000)::text) END AS "
      "path "
      "FROM generate_series(1, 100000) g");
  PartitionStore& store = database.engine().database().store();
  store.forget(std::stoull(database.run("SELECT partition_id FROM system.partitions").answer()));
  const size_t free_bytes = store.dictionaries.free_bytes();

  for (const char* rows : {"g IN (9, 77, 5077, 99999)", "g = 4000 AND path > ''"}) {
    const std::string look_up = fmt::format("SELECT g, path FROM t WHERE {}", rows);
    const std::string computed = fmt::format(
        "SELECT * FROM (SELECT g, CASE WHEN g % 9 > 0 THEN md5((g * 7919 % 5000)::text) END AS "
        "path "
        "FROM generate_series(1, 100000) g) t WHERE {}",
        rows);
    EXPECT_EQ(database.run(look_up).answer(), database.run(computed).answer());
  }
  EXPECT_EQ(store.dictionaries.free_bytes(), free_bytes);
  EXPECT_EQ(database.run("SELECT count(DISTINCT path) FROM t").answer(), "5000");
  EXPECT_LT(store.dictionaries.free_bytes(), free_bytes);
}

TEST(PartitionCache, SparesWhatIsInUseAndForgetsWhatHasGone) {
  PartitionCache<int> cache(30);
  for (const int number : {1, 2, 3}) {
    cache.insert(number, 0, number, 10);
  }
  EXPECT_EQ(cache.find(1, 0), 1);
  cache.insert(4, 0, 4, 10);
  EXPECT_EQ(cache.find(2, 0), std::nullopt);

  cache.erase(3);
  EXPECT_EQ(cache.free_bytes(), 10);
  cache.insert(5, 0, 5, 31);
  EXPECT_EQ(cache.find(1, 0), 1);
  cache.insert(5, 0, 5, 30);
  EXPECT_EQ(cache.find(5, 0), 5);
  EXPECT_EQ(cache.free_bytes(), 0);
}

TEST(BlockCache, NeitherKeepsDamageNorReportsWhatWasNotWanted) {
  CachedTable table(1 << 20);
  std::string bytes = read_file(table.data_file);
  bytes[bytes.size() - 100] ^= 1;
  write_file(table.data_file, bytes);

  // These are in the last run of 16 blocks, and the damage is in the last block.
  const std::string_view neighbours =
      "SELECT count(*) FROM t JOIN generate_series(50000, 64000, 500) g ON n = xxhash64(g)";
  EXPECT_EQ(table.database.attempt(neighbours).answer(), "29");
  EXPECT_EQ(table.database.attempt(kScan).answer(), "ERROR XX001");
  EXPECT_EQ(table.database.attempt(kScan).answer(), "ERROR XX001");
}

}  // namespace
}  // namespace winnow
