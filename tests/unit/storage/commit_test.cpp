#include <thread>

#include <gmock/gmock.h>

#include "storage/catalog/sqlite_catalog.h"
#include "storage/files/local_file_store.h"
#include "storage/local_database.h"
#include "storage/partition/partition_writer.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

namespace fs = std::filesystem;

/// What the two stand-ins below did, and how they are to fail.
struct Faults {
  std::vector<std::string> events;
  bool sync_fails = false;
  bool commit_lands = true;
  bool commit_reports_failure = false;
  bool catalog_unreachable = false;
};

void fail_if(bool condition) {
  if (condition) {
    throw Error(sqlstate::kIoError, "injected");
  }
}

class FaultyFiles final : public FileStore {
 public:
  FaultyFiles(const std::string& root, Faults& faults)
      : real_(open_local_file_store(root, 8)), faults_(faults) {}

  void sync(std::span<const std::string> paths) override {
    faults_.events.push_back(fmt::format("sync {} files", paths.size()));
    fail_if(faults_.sync_fails);
    real_->sync(paths);
  }
  std::unique_ptr<FileWriter> create(const std::string& path) override {
    return real_->create(path);
  }
  void read(std::span<const ReadRequest> requests) override { real_->read(requests); }
  uint64_t size(const std::string& path) override { return real_->size(path); }
  std::vector<std::string> list(const std::string& folder) override { return real_->list(folder); }
  void remove(const std::string& folder) override { real_->remove(folder); }
  void keep_spare_room(uint64_t bytes) override { real_->keep_spare_room(bytes); }
  bool use_spare_room() override { return real_->use_spare_room(); }

 private:
  std::unique_ptr<FileStore> real_;
  Faults& faults_;
};

class FaultyCatalog final : public Catalog {
 public:
  FaultyCatalog(const std::string& root, Faults& faults)
      : real_(open_sqlite_catalog(root, CatalogAccess::kOwn)), faults_(faults) {}

  void commit(const CatalogCommit& commit) override {
    faults_.events.emplace_back("commit");
    if (faults_.commit_lands) {
      real_->commit(commit);
    }
    fail_if(faults_.commit_reports_failure);
  }
  bool has_landed(const std::string& token) override {
    fail_if(faults_.catalog_unreachable);
    return real_->has_landed(token);
  }
  uint64_t last_commit_number() override { return real_->last_commit_number(); }
  CatalogState load(uint64_t commit_number) override { return real_->load(commit_number); }
  std::optional<Receipt> find_receipt(TableId table, const std::string& key) override {
    return real_->find_receipt(table, key);
  }
  uint64_t reserve_ids(uint64_t count) override { return real_->reserve_ids(count); }
  void forget_history() override { real_->forget_history(); }
  void erase_history() override { real_->erase_history(); }
  std::vector<AuditEntry> load_audit() override { return real_->load_audit(); }
  void settle_audit(const OldestDeletions& remaining, int64_t kept_since) override {
    real_->settle_audit(remaining, kept_since);
  }
  CatalogCopy copy() override { return real_->copy(); }
  void verify() override { real_->verify(); }

 private:
  std::unique_ptr<Catalog> real_;
  Faults& faults_;
};

Batch one_row() {
  return {{Vector::constant(Value::text("a"), 1)}, 1};
}

TableDefinition one_column() {
  return {"t", {{"id", kText}}, std::nullopt, std::nullopt};
}

class Commit : public testing::Test {
 protected:
  void SetUp() override {
    open();
    Transaction transaction(*database);
    schema = transaction.create_table(one_column());
    transaction.commit();
    faults.events.clear();
  }

  void open() {
    database.reset();
    database = std::make_unique<LocalDatabase>(
        std::make_unique<FaultyFiles>(folder.path(), faults),
        std::make_unique<FaultyCatalog>(folder.path(), faults), Settings());
  }

  /// Returns the SQLSTATE, or "ok".
  std::string_view insert() {
    try {
      const std::array batches = {one_row()};
      const auto written = write_partition(database->store(), database->allocate_id(), *schema,
                                           batches, PartitionOptions::of(Settings(), *schema),
                                           [](size_t /*count*/, const auto& body) { body(0); });
      database->commit({change::AddPartitions{schema->id, {written.partition}}});
      return "ok";
    } catch (const Error& error) {
      return error.state().code;
    }
  }

  size_t visible() const { return database->snapshot()->find("t")->partitions.size(); }
  size_t on_disk() const { return database->store().files.list("partitions").size(); }

  TemporaryFolder folder;
  Faults faults;
  std::unique_ptr<Database> database;
  std::shared_ptr<const TableSchema> schema;
};

TEST_F(Commit, SyncsTheFilesBeforeTheCatalog) {
  EXPECT_EQ(insert(), "ok");
  EXPECT_THAT(faults.events, testing::ElementsAre("sync 3 files", "commit"));
}

TEST_F(Commit, LeavesNothingIfTheSyncOrTheCatalogFails) {
  faults.sync_fails = true;
  EXPECT_EQ(insert(), "58030");
  faults = {.events = {}, .commit_lands = false, .commit_reports_failure = true};
  EXPECT_EQ(insert(), "58030");
  EXPECT_EQ(visible(), 0);
  EXPECT_EQ(on_disk(), 0);
}

TEST_F(Commit, SucceedsIfItLandedDespiteAnError) {
  faults.commit_reports_failure = true;
  EXPECT_EQ(insert(), "ok");
  EXPECT_EQ(visible(), 1);
}

TEST_F(Commit, WritesAndRemovesNothingWhileInDoubt) {
  size_t expected = 0;
  for (const bool lands : {true, false}) {
    faults = {.events = {},
              .commit_lands = lands,
              .commit_reports_failure = true,
              .catalog_unreachable = true};
    EXPECT_EQ(insert(), "08007");
    EXPECT_EQ(insert(), "08007");
    EXPECT_EQ(visible(), expected);
    EXPECT_EQ(on_disk(), expected + 1);

    faults = {};
    EXPECT_EQ(insert(), "ok");
    expected += lands ? 2 : 1;
    EXPECT_EQ(visible(), expected);
    EXPECT_EQ(on_disk(), expected);
  }
}

TEST_F(Commit, IsSettledByARestartWhileInDoubt) {
  for (const bool lands : {true, false}) {
    faults = {.events = {},
              .commit_lands = lands,
              .commit_reports_failure = true,
              .catalog_unreachable = true};
    EXPECT_EQ(insert(), "08007");
    faults = {};
    open();
    EXPECT_EQ(visible(), 1);
    EXPECT_EQ(on_disk(), 1);
  }
}

TEST_F(Commit, KeepsADroppedTablesFilesForItsReaders) {
  insert();
  auto reader = database->snapshot();
  database->commit({change::DropTable{schema->id}});
  EXPECT_EQ(on_disk(), 1);
  reader.reset();
  EXPECT_EQ(on_disk(), 0);
}

TEST_F(Commit, CanBeRebuiltFromItsNumber) {
  insert();
  insert();
  database->commit({change::DropTable{schema->id}});
  const auto catalog = open_sqlite_catalog(folder.path(), CatalogAccess::kRead);
  std::vector<std::pair<size_t, size_t>> tables_and_partitions;
  for (uint64_t number = 0; number <= catalog->last_commit_number(); ++number) {
    const CatalogState state = catalog->load(number);
    tables_and_partitions.emplace_back(state.tables.size(), state.partitions.size());
  }
  EXPECT_EQ(tables_and_partitions,
            (decltype(tables_and_partitions){{0, 0}, {1, 0}, {1, 1}, {1, 2}, {0, 0}}));
}

TEST(Transactions, SeeOthersCommitsAsTheirLevelAllows) {
  TestDatabase database;
  Session other(database.engine());
  database.run("CREATE TABLE t (n int)");
  for (const auto& [begin, count] :
       {std::pair{"BEGIN", "2"}, {"BEGIN ISOLATION LEVEL REPEATABLE READ", "3"}}) {
    database.run(begin);
    database.run("INSERT INTO t VALUES (1)");
    run_statement(other, "INSERT INTO t VALUES (2)");
    EXPECT_EQ(database.run("SELECT count(*) FROM t").answer(), count) << begin;
    database.run("COMMIT");
  }

  database.run("BEGIN");
  database.run("INSERT INTO t VALUES (1)");
  EXPECT_EQ(run_statement(other, "SELECT count(*) FROM t").answer(), "4");
  run_statement(other, "DROP TABLE t");
  EXPECT_EQ(database.attempt("COMMIT").answer(), "ERROR 40001");
  EXPECT_TRUE(fs::is_empty(fs::path(database.settings.data_dir) / "partitions"));
}

TEST(Transactions, AlwaysEndWhateverOthersHaveDone) {
  TestDatabase database;
  Session other(database.engine());
  for (const auto& [end, answer] : {std::pair{"ROLLBACK", "ROLLBACK"}, {"COMMIT", "ERROR 40001"}}) {
    database.run("CREATE TABLE t (n int)");
    database.run("BEGIN");
    database.run("INSERT INTO t VALUES (1)");
    run_statement(other, "DROP TABLE t");
    EXPECT_EQ(database.attempt(end).answer(), answer);
    EXPECT_EQ(database.session().transaction_status(), TransactionStatus::kIdle);
  }
}

TEST(Transactions, NeverDropATableThatTheyDidNotSee) {
  TestDatabase database;
  Session other(database.engine());
  database.run("BEGIN ISOLATION LEVEL REPEATABLE READ");
  database.run("CREATE TABLE IF NOT EXISTS t (n int)");
  run_statement(other, "CREATE TABLE t (n int)");
  database.run("DROP TABLE t");
  EXPECT_EQ(database.attempt("COMMIT").answer(), "ERROR 42P07");
  EXPECT_EQ(database.run("SELECT count(*) FROM t").answer(), "0");
}

TEST(Transactions, TakeALastingSnapshotAtTheirFirstQuery) {
  TestDatabase database;
  Session other(database.engine());
  database.run("CREATE TABLE t (n int)");
  database.run("BEGIN ISOLATION LEVEL REPEATABLE READ");
  database.run("SET TIME ZONE 'UTC'");
  run_statement(other, "INSERT INTO t VALUES (5)");
  EXPECT_EQ(database.run("SELECT n FROM t").answer(), "5");
}

TEST(Transactions, ShareASnapshotForAsLongAsItsExporterLasts) {
  TestDatabase database;
  Session other(database.engine());
  database.run("CREATE TABLE t AS SELECT 1 AS n");
  database.run("BEGIN");
  database.run("INSERT INTO t VALUES (2)");
  const std::string take = fmt::format("SET TRANSACTION SNAPSHOT '{}'",
                                       database.run("SELECT pg_export_snapshot()").answer());
  run_statement(other, "UPDATE t SET n = 3");
  EXPECT_EQ(database.run("SELECT sum(n) FROM t").answer(), "5");

  run_statement(other, "BEGIN ISOLATION LEVEL REPEATABLE READ");
  EXPECT_EQ(run_statement(other, take).answer(), "SET");
  database.run("COMMIT");
  EXPECT_EQ(run_statement(other, "TABLE t").answer(), "1");
  EXPECT_EQ(run_statement(other, "DELETE FROM t").answer(), "ERROR 25006");
  run_statement(other, "ROLLBACK");
  run_statement(other, "BEGIN ISOLATION LEVEL REPEATABLE READ");
  EXPECT_EQ(run_statement(other, take).answer(), "ERROR 22023");
}

TEST(Transactions, FromManyThreadsLoseNothing) {
  constexpr int kThreads = 4;
  constexpr int kInserts = 70;  // Enough to fill more than one chunk of the partition list.
  TestDatabase database;
  database.run("CREATE TABLE t (n int)");
  std::vector<std::jthread> writers;
  writers.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    writers.emplace_back([&, thread] {
      Session session(database.engine());
      for (int n = thread * kInserts; n < (thread + 1) * kInserts; ++n) {
        run_statement(session, fmt::format("INSERT INTO t VALUES ({})", n));
        EXPECT_EQ(
            run_statement(session, fmt::format("SELECT count(*) FROM t WHERE n = {}", n)).answer(),
            "1");
      }
    });
  }
  writers.clear();
  database.restart();
  EXPECT_EQ(database.run("SELECT count(*), count(DISTINCT n) FROM t").answer(), "280|280");
}

}  // namespace
}  // namespace winnow
