// What every kind of file store must do. tests/server/cluster runs these on S3 too.

#include <random>

#include <gmock/gmock.h>

#include "storage/cluster/side_by_side.h"
#include "storage/files/local_file_store.h"
#include "storage/s3/s3_file_store.h"
#include "tests/support/simulated_disk.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

using testing::UnorderedElementsAre;

std::string noise(size_t size, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::string bytes(size, '\0');
  std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
  return bytes;
}

/// The SQLSTATE, if the error names the file.
std::string failure_of(const std::string& path, const std::function<void()>& work) {
  try {
    work();
    return "none";
  } catch (const Error& error) {
    return error.message().find(path) == std::string::npos ? error.message()
                                                           : std::string(error.state().code);
  }
}

class FileStoreContract : public testing::TestWithParam<std::string> {
 protected:
  static constexpr size_t kPartBytes = size_t{5} << 20;

  void SetUp() override {
    if (GetParam() == "local") {
      files = open_local_file_store(folder_.path(), 4);
    } else if (GetParam() == "simulated") {
      files = disk_.open_files();
    } else {
      Settings settings;
      place_in_new_cluster(settings);
      settings.s3.part_bytes = kPartBytes;
      settings.s3.cache_bytes = GetParam() == "s3" ? 0 : 100'000;
      files = open_s3_file_store(settings.s3, folder_.path());
    }
  }

  void put(const std::string& path, std::string_view bytes, size_t piece = SIZE_MAX) const {
    const std::unique_ptr<FileWriter> writer = files->create(path);
    for (; !bytes.empty(); bytes.remove_prefix(std::min(piece, bytes.size()))) {
      writer->append(bytes.substr(0, piece));
    }
    writer->finish();
    files->sync({&path, 1});
  }

  std::string get(const std::string& path, uint64_t offset, size_t size) const {
    std::string bytes(size, '\0');
    const ReadRequest request{&path, offset, bytes};
    files->read({&request, 1});
    return bytes;
  }

 private:
  TemporaryFolder folder_;
  SimulatedDisk disk_{1};

 protected:
  std::unique_ptr<FileStore> files;
};

TEST_P(FileStoreContract, GivesBackFilesOfAnySize) {
  for (const size_t size :
       {size_t{0}, size_t{1}, size_t{16'384}, kPartBytes, kPartBytes + 1, 4 * kPartBytes + 7}) {
    const std::string path = fmt::format("a/b/{}", size);
    const std::string bytes = noise(size, size);
    put(path, bytes, 3'000'001);
    EXPECT_EQ(files->size(path), size);
    EXPECT_TRUE(files->read_whole(path) == bytes) << size;
    EXPECT_TRUE(get(path, 0, size) == bytes) << size;
  }
}

TEST_P(FileStoreContract, FillsBatchesOfRangesForManyThreads) {
  const std::array<std::string, 3> paths = {"x", "xy", "z/x"};
  const std::array contents = {noise(300'000, 1), noise(40'000, 2), noise(5, 3)};
  for (size_t file = 0; file < paths.size(); ++file) {
    put(paths[file], contents[file]);
  }
  side_by_side(40, [&](size_t seed) {
    std::mt19937_64 random(seed);
    std::vector<std::string> buffers(1 + seed % 9);
    std::vector<std::string_view> expected;
    std::vector<ReadRequest> requests;
    for (std::string& buffer : buffers) {
      const size_t file = random() % paths.size();
      const size_t offset = random() % contents[file].size();
      expected.push_back(
          std::string_view(contents[file]).substr(offset, random() % (seed * 1000 + 9)));
      buffer.resize(expected.back().size());
      requests.push_back({&paths[file], offset, buffer});
    }
    files->read(requests);
    EXPECT_TRUE(std::ranges::equal(buffers, expected)) << seed;
  });
}

TEST_P(FileStoreContract, TellsWhatIsMissingFromWhatIsCutShort) {
  put("short", noise(20'000, 1));
  EXPECT_EQ(get("short", 19'999, 1).size(), 1);
  EXPECT_EQ(failure_of("short", [&] { get("short", 19'999, 2); }), "XX001");
  EXPECT_EQ(failure_of("short", [&] { get("short", 90'000, 1); }), "XX001");
  EXPECT_EQ(failure_of("none", [&] { get("none", 0, 1); }), "58P01");
  EXPECT_EQ(failure_of("none", [&] { files->size("none"); }), "58P01");
  EXPECT_EQ(failure_of("none", [&] { files->read_whole("none"); }), "58P01");
}

TEST_P(FileStoreContract, ListsAndRemovesFoldersAndNotTheirNeighbours) {
  for (const char* path : {"p/1/a", "p/1/b", "p/10/a", "p/f", "p/f2", "p/é +&=%", "pq/1"}) {
    put(path, path);
    get(path, 0, 1);
  }
  EXPECT_THAT(files->list("p"), UnorderedElementsAre("1", "10", "f", "f2", "é +&=%"));
  EXPECT_THAT(files->list("none"), testing::IsEmpty());

  for (const char* path : {"p/1", "p/f", "p/é +&=%", "p/none"}) {
    files->remove(path);
  }
  EXPECT_THAT(files->list("p"), UnorderedElementsAre("10", "f2"));
  EXPECT_EQ(failure_of("p/1/a", [&] { get("p/1/a", 0, 1); }), "58P01");
  EXPECT_EQ(files->read_whole("p/10/a"), "p/10/a");
}

TEST_P(FileStoreContract, ListsMoreThanAPage) {
  constexpr size_t kFiles = 1010;
  side_by_side(kFiles, [&](size_t file) { files->create(fmt::format("many/{}", file))->finish(); });
  EXPECT_EQ(files->list("many").size(), kFiles);
}

TEST_P(FileStoreContract, ListsAndRemovesALargeFileThatWasNeverFinished) {
  const std::unique_ptr<FileWriter> writer = files->create("p/1/a");
  writer->append(std::string(4 * kPartBytes + 1, 'x'));
  EXPECT_THAT(files->list("p"), UnorderedElementsAre("1"));
  files->remove("p/1");
  EXPECT_THAT(files->list("p"), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Local, FileStoreContract, testing::Values("local", "simulated"));
INSTANTIATE_TEST_SUITE_P(
    Cluster, FileStoreContract,
    testing::ValuesIn(has_test_cluster() ? std::vector<std::string>{"s3", "s3_with_a_small_cache"}
                                         : std::vector<std::string>()));

}  // namespace
}  // namespace winnow
