#include <filesystem>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "storage/backup/backup_update.h"
#include "storage/backup/restore.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

std::string listing_with_line(const std::string& first_line, const std::string& last_line) {
  const std::string text = first_line + "\ndatabase d\ncommit 1\nrun r\ntime 1\n" + last_line;
  return fmt::format("{}end {}\n", text, Digest().add(text).hex());
}

std::string_view failure_of_listing(const std::string& text) {
  try {
    BackupListing::decode(text);
    return "none";
  } catch (const Error& error) {
    return error.state().code;
  }
}

TEST(Backup, ACheckpointKeepsItsFilesThroughDeletesAndMerges) {
  TestDatabase database;
  database.run("CREATE TABLE t AS SELECT n FROM generate_series(1, 4) n");
  database.run("DELETE FROM t WHERE n = 1");
  const std::filesystem::path data = database.settings.data_dir;
  const TemporaryFolder backup;
  BackupUpdate update(backup.path());
  std::vector<std::string> paths;
  {
    Database& storage = database.engine().database();
    Checkpoint checkpoint = storage.checkpoint();
    paths = checkpoint.paths;
    BackupSource source(std::move(checkpoint), storage.store().files, update.offer());
    database.run("DELETE FROM t WHERE n = 2");
    storage.checkpoint();
    database.run("OPTIMIZE t");
    while (source.advance(update)) {
    }
  }

  EXPECT_EQ(paths.size(), 4U);
  for (const std::string& path : paths) {
    EXPECT_FALSE(exists(data / path)) << path;
  }
  const BackupListing listing = update.commit().listing;
  database.stop();
  std::filesystem::remove_all(data);
  restore_backup(backup.path(), listing, data, [](uint64_t /*bytes*/) {});
  database.start();
  EXPECT_EQ(database.run("TABLE t").answer(), "2; 3; 4");
}

TEST(Backup, NoPathLeadsOutOfTheFolder) {
  const std::string digest(Digest::kHexDigits, 'a');
  const auto naming = [&](const std::string& path) {
    return listing_with_line("winnow-backup 1", fmt::format("file {}  {}\n", digest, path));
  };
  EXPECT_EQ(failure_of_listing(naming("partitions/0000000001/data.hdx")), "none");

  const TemporaryFolder backup;
  BackupUpdate update(backup.path());
  for (const std::string& path : std::vector<std::string>{
           "", "lock", "../partitions/0000000001/data.hdx", "/partitions/0000000001/data.hdx",
           "partitions/0000000001/../data.hdx", "deletes/deletion_vector_/../../1.bin",
           "catalog.sqlite", "catalog-" + digest + ".sqlite/..", "catalog-.sqlite"}) {
    EXPECT_EQ(failure_of_listing(naming(path)), "XX001") << path;
    EXPECT_THROW(update.begin_file(path), Error) << path;
  }
}

TEST(Backup, AListingIsWholeOrRefused) {
  const std::string text = listing_with_line("winnow-backup 1", "");
  EXPECT_EQ(BackupListing::decode(text).encode(), text);
  for (size_t size = 0; size < text.size(); ++size) {
    std::string changed = text;
    changed[size] ^= 1;
    EXPECT_EQ(failure_of_listing(changed), "XX001") << size;
    EXPECT_EQ(failure_of_listing(text.substr(0, size)), "XX001") << size;
  }
  for (const char* line : {"file", "file\n", "file \n", "file a\n", "\n"}) {
    EXPECT_EQ(failure_of_listing(listing_with_line("winnow-backup 1", line)), "XX001") << line;
  }
  EXPECT_EQ(failure_of_listing(listing_with_line("winnow-backup 2", "more\n")), "0A000");
}

}  // namespace
}  // namespace winnow
