#include "storage/pruning/key_costs.h"

#include <vector>

#include <gtest/gtest.h>

namespace winnow {
namespace {

constexpr size_t kSample = 512;
constexpr Reading kPartition = {
    .partitions = 1, .blocks = 49, .rows = 50'000, .index_bytes = 140'000};
/// A tenth of the sample passes its filter, and each of those costs a page of its index.
constexpr KeyTrial kSpared = {kPartition, 0, kSample, 26'000};
constexpr KeyTrial kFull = {kPartition, kPartition.blocks, kSample, 100'000};

Reading table_of(size_t partitions) {
  return {partitions, partitions * kPartition.blocks, partitions * kPartition.rows,
          partitions * kPartition.index_bytes};
}

TEST(KeyCosts, TakeMoreKeysForMoreToRead) {
  const std::vector trials(6, kSpared);
  EXPECT_TRUE(do_keys_pay(100'000, kSample, trials, table_of(200)));
  EXPECT_FALSE(do_keys_pay(100'000, kSample, trials, table_of(20)));
  EXPECT_FALSE(do_keys_pay(1'000'000, kSample, trials, table_of(20'000)));
}

TEST(KeyCosts, RefuseKeysThatSpareNothing) {
  EXPECT_FALSE(do_keys_pay(kSample, kSample, std::vector(6, kFull), table_of(200)));

  // The sample's five blocks stand for all, if there are forty times as many keys.
  const std::vector sparse(6, KeyTrial{kPartition, 5, kSample, 28'000});
  EXPECT_TRUE(do_keys_pay(kSample, kSample, sparse, table_of(200)));
  EXPECT_FALSE(do_keys_pay(40 * kSample, kSample, sparse, table_of(200)));
}

TEST(KeyCosts, CountNoFetchAsSparedWhereMostBlocksAreLeft) {
  const auto keeping = [](size_t blocks) {
    return std::vector(6, KeyTrial{kPartition, blocks, kSample, 28'000});
  };
  EXPECT_TRUE(do_keys_pay(kSample, kSample, keeping(15), table_of(200)));
  EXPECT_FALSE(do_keys_pay(kSample, kSample, keeping(30), table_of(200)));
}

TEST(KeyCosts, AreNotMisledByTheFewPartitionsThatHoldTheKeys) {
  const std::vector trials = {kFull, kSpared, kFull, kSpared, kFull, kSpared};
  EXPECT_TRUE(do_keys_pay(5000, kSample, trials, table_of(200)));
}

TEST(KeyCosts, NeedNoTrialWhenNegligible) {
  EXPECT_TRUE(are_keys_cheap(1, table_of(200)));
  EXPECT_FALSE(are_keys_cheap(100, table_of(200)));
  EXPECT_TRUE(is_range_cheap(500'000, table_of(200)));
  EXPECT_FALSE(is_range_cheap(5'000'000, table_of(200)));
}

}  // namespace
}  // namespace winnow
