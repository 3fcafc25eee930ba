#include "storage/files/open_files.h"

#include <map>

#include <gtest/gtest.h>
#include <sys/resource.h>

#include "tests/support/test_database.h"

namespace winnow {
namespace {

/// Each file holds its own name.
class KeptFiles {
 public:
  explicit KeptFiles(size_t most) : files_(folder_.path(), most) {}

  void close_under(std::string_view prefix) { files_.close_under(prefix); }

  void read(const std::string& name) {
    if (!descriptors_.contains(name)) {
      write_file(std::filesystem::path(folder_.path()) / name, name);
    }
    const auto descriptor = files_.open(name);
    std::string content(name.size(), ' ');
    descriptor->read(0, content);
    EXPECT_EQ(content, name);
    descriptors_[name] = descriptor;
  }

  std::vector<std::string> open_names() const {
    std::vector<std::string> names;
    for (const auto& [name, descriptor] : descriptors_) {
      if (!descriptor.expired()) {
        names.push_back(name);
      }
    }
    return names;
  }

 private:
  TemporaryFolder folder_;
  std::map<std::string, std::weak_ptr<const Descriptor>> descriptors_;
  OpenFiles files_;
};

using Names = std::vector<std::string>;

TEST(OpenFiles, CloseTheOldestThatHasNotBeenUsedAgain) {
  KeptFiles kept(3);
  for (const char* name : {"a", "b", "c", "a", "d"}) {
    kept.read(name);
  }
  EXPECT_EQ(kept.open_names(), (Names{"a", "c", "d"}));

  KeptFiles none(0);
  none.read("a");
  EXPECT_EQ(none.open_names(), Names());
}

TEST(OpenFiles, CloseThoseThatAreRemovedAndReuseTheirPlaces) {
  KeptFiles kept(3);
  for (const char* name : {"a1", "b", "a2"}) {
    kept.read(name);
  }
  kept.close_under("a");
  EXPECT_EQ(kept.open_names(), Names{"b"});
  for (const char* name : {"c", "d", "e"}) {
    kept.read(name);
  }
  EXPECT_EQ(kept.open_names(), (Names{"c", "d", "e"}));
}

TEST(OpenFiles, LeaveHalfOfTheDescriptorsToOthers) {
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
  const rlimit low{100, usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &low), 0);
  KeptFiles kept(1000);
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);

  for (int number = 0; number < 80; ++number) {
    kept.read(std::to_string(number));
  }
  EXPECT_EQ(kept.open_names().size(), 50);
}

}  // namespace
}  // namespace winnow
