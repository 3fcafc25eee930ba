// What every kind of catalog must do. tests/server/cluster runs these on PostgreSQL too.

#include <gmock/gmock.h>

#include "core/time/timestamp.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/postgres/postgres_catalog.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// With every member set, and with text that would be SQL if it were not kept apart.
TableSchema full_schema(TableId id) {
  const StoredSql sql{"SELECT '?', $1 -- é\\", "Europe/Paris", -5};
  return {.id = id,
          .name = "a \"b\"; DROP TABLE ids",
          .columns = {{1, "ts", kTimestampTz},
                      {3, "ünï", kNumeric, true, true, TypeModifier{9, 2}, sql},
                      {4, "", kText, false, false, std::nullopt, std::nullopt, Value::text("")}},
          .time_column = 1,
          .false_rate_pct = 0.1 + 0.2,
          .retention = Retention::parse("30 days"),
          .drifts = true,
          .deduplicates = true,
          .columns_dropped_at = 7,
          .last_column_id = 9,
          .rewrite_count = 2,
          .view = ViewDefinition{sql, 3, {{1, "t", 2, "c", kUuid, true}}}};
}

TablePartition partition_at(uint64_t place, PartitionId id) {
  return {1, place, {id, 4, 10, INT64_MIN, std::nullopt, 100, 200, uint64_t{1} << 40}};
}

std::vector<PartitionId> partitions_in(const CatalogState& state) {
  std::vector<PartitionId> ids(state.partitions.size());
  std::ranges::transform(state.partitions, ids.begin(),
                         [](const auto& each) { return each.record.id; });
  return ids;
}

class CatalogContract : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "postgres") {
      place_in_new_cluster(settings_);
      PostgresCatalog(settings_.catalog).create({make_token()}, "a mark");
    }
    reopen();
    catalog->reserve_ids(100);
  }

  void reopen() {
    catalog.reset();
    catalog = GetParam() == "postgres" ? std::make_unique<PostgresCatalog>(settings_.catalog)
                                       : open_sqlite_catalog(folder_.path(), CatalogAccess::kOwn);
  }

  /// Returns its token.
  std::string commit(const std::function<void(CatalogCommit&)>& fill) const {
    CatalogCommit next;
    next.number = catalog->last_commit_number() + 1;
    next.token = make_token();
    fill(next);
    catalog->commit(next);
    return next.token;
  }

  /// Three commits, of which the second and the third retire something of each kind.
  void make_history() const {
    commit([](CatalogCommit& first) {
      first.add({0,
                 {full_schema(1)},
                 {partition_at(1, 12), partition_at(0, 13), partition_at(1, 11)},
                 {{12, 20, {1, 30, UINT32_MAX}, 2, 55}}});
    });
    commit([](CatalogCommit& second) {
      second.retired_tables = {1};
      second.added_tables = {full_schema(1)};
      second.added_tables[0].name = "renamed";
      second.retired_vectors = {12};
      second.added_vectors = {{12, 21, {1, 32, 9}, 3, 55}};
    });
    commit([](CatalogCommit& third) { third.retired_partitions = {13}; });
  }

  std::unique_ptr<Catalog> catalog;

 private:
  TemporaryFolder folder_;
  Settings settings_;
};

TEST_P(CatalogContract, StartsEmpty) {
  EXPECT_EQ(catalog->last_commit_number(), 0);
  EXPECT_THAT(catalog->load(0).tables, IsEmpty());
  EXPECT_THAT(catalog->load_audit(), IsEmpty());
  catalog->verify();
}

TEST_P(CatalogContract, GivesBackEveryCommit) {
  make_history();
  reopen();
  catalog->verify();
  ASSERT_EQ(catalog->last_commit_number(), 3);
  const CatalogState first = catalog->load(1);
  EXPECT_TRUE(first.tables == std::vector{full_schema(1)});
  EXPECT_THAT(partitions_in(first), ElementsAre(13, 11, 12));
  EXPECT_TRUE(first.partitions[0].record == partition_at(0, 13).record);
  ASSERT_EQ(first.vectors.size(), 1);
  EXPECT_TRUE((first.vectors[0].frame == delta::Frame{1, 30, UINT32_MAX}));
  EXPECT_EQ(first.vectors[0].deleted_at, 55);

  const CatalogState last = catalog->load(3);
  ASSERT_EQ(last.tables.size() + last.vectors.size(), 2);
  EXPECT_EQ(last.tables[0].name, "renamed");
  EXPECT_EQ(last.vectors[0].file_id, 21);
  EXPECT_THAT(partitions_in(last), ElementsAre(11, 12));
}

TEST_P(CatalogContract, TakesOnlyTheNextCommit) {
  make_history();
  for (const uint64_t number : {3, 5}) {
    try {
      commit([&](CatalogCommit& stale) { stale.number = number; });
      ADD_FAILURE() << number;
    } catch (const Error& error) {
      EXPECT_EQ(error.state().code, "40001");
    }
  }
  EXPECT_EQ(catalog->last_commit_number(), 3);
}

TEST_P(CatalogContract, CommitsAllOrNothing) {
  make_history();
  std::string token;
  EXPECT_THROW(commit([&](CatalogCommit& twice) {
                 token = twice.token;
                 twice.retired_tables = {1};
                 twice.added_partitions = {partition_at(5, 30), partition_at(6, 11)};
               }),
               Error);
  EXPECT_FALSE(catalog->has_landed(token));
  EXPECT_TRUE(catalog->has_landed(commit([](CatalogCommit& /*empty*/) {})));
  EXPECT_EQ(catalog->load(4).tables.size(), 1);
  EXPECT_THAT(partitions_in(catalog->load(4)), ElementsAre(11, 12));
}

TEST_P(CatalogContract, NeverGivesAnIdTwice) {
  const uint64_t first = catalog->reserve_ids(10);
  reopen();
  EXPECT_GE(catalog->reserve_ids(1), first + 10);
  commit([](CatalogCommit& next) { next.added_partitions = {partition_at(0, 5000)}; });
  EXPECT_THROW(catalog->verify(), Error);
}

TEST_P(CatalogContract, KeepsReceiptsUntilTheyExpire) {
  const int64_t later = current_time() + 3600 * kMicrosPerSecond;
  commit([&](CatalogCommit& next) {
    next.receipts = {{1, "new", "body", {4, 3, 2, 1}, later}, {1, "old", "body", {}, 1}};
  });
  EXPECT_EQ(catalog->find_receipt(1, "new").value().counts.rejected_rows, 3);
  EXPECT_FALSE(catalog->find_receipt(2, "new"));
  EXPECT_FALSE(catalog->find_receipt(1, "old"));

  commit([&](CatalogCommit& next) { next.receipts = {{1, "old", "another", {}, later}}; });
  catalog->forget_history();
  EXPECT_EQ(catalog->find_receipt(1, "old").value().body_digest, "another");
}

TEST_P(CatalogContract, ForgetsOnlyThePast) {
  make_history();
  catalog->erase_history();
  catalog->verify();
  EXPECT_THAT(catalog->load(1).tables, IsEmpty());
  EXPECT_THAT(partitions_in(catalog->load(1)), ElementsAre(11, 12));
  EXPECT_EQ(catalog->last_commit_number(), 3);
  EXPECT_EQ(catalog->load(3).tables.size(), 1);
  EXPECT_EQ(catalog->load(3).vectors.size(), 1);
}

TEST_P(CatalogContract, SettlesTheAudit) {
  commit([](CatalogCommit& next) {
    next.audit = {{"ann", "DELETE", 1, "t", 5, 10},
                  {"bo", "DELETE", 1, "t", 6, 20},
                  {"cy", "TRUNCATE", 2, "u", 7, 30}};
  });
  catalog->settle_audit({{1, 20}}, kInfinitePast);
  std::vector<std::string> erased;
  for (const AuditEntry& entry : catalog->load_audit()) {
    erased.push_back(entry.user_name + (entry.erased_at ? " yes" : " no"));
  }
  EXPECT_THAT(erased, ElementsAre("ann yes", "bo no", "cy yes"));

  catalog->settle_audit({{1, 20}}, kInfiniteFuture);
  EXPECT_THAT(catalog->load_audit(), ElementsAre(testing::Field(&AuditEntry::row_count, 6)));
}

TEST_P(CatalogContract, IsCopiedAsASqliteFile) {
  make_history();
  reopen();
  const std::string token =
      commit([](CatalogCommit& next) { next.audit = {{"ann", "DELETE", 1, "t", 5, 10}}; });
  const CatalogCopy copy = catalog->copy();
  EXPECT_EQ(copy.database_id.size(), 32);
  EXPECT_EQ(copy.run_of(4), token);
  EXPECT_NE(copy.run_of(3), token);

  const TemporaryFolder folder;
  write_file(std::filesystem::path(folder.path()) / "copy", copy.sqlite_file);
  const std::unique_ptr<Catalog> opened = open_catalog_copy(folder.path(), "copy");
  opened->verify();
  EXPECT_TRUE(opened->load(4).tables == catalog->load(4).tables);
  EXPECT_THAT(partitions_in(opened->load(4)), ElementsAre(11, 12));
  EXPECT_EQ(opened->load_audit().size(), 1);
}

INSTANTIATE_TEST_SUITE_P(Local, CatalogContract, testing::Values("sqlite"));
INSTANTIATE_TEST_SUITE_P(Cluster, CatalogContract,
                         testing::ValuesIn(std::vector<std::string>(has_test_cluster() ? 1 : 0,
                                                                    "postgres")));

}  // namespace
}  // namespace winnow
