#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "storage/files/descriptor.h"

namespace winnow {

/// The number of the catalog's last commit, kept in a file beside it.
///
/// SQLite takes a damaged or missing log for a shorter one, and the partitions of the commits that
/// were lost would then be removed as orphans. The mark is written after each commit and never
/// synced, so it may lag behind a sound catalog, and is never ahead of one.
class CommitMark {
 public:
  explicit CommitMark(const std::filesystem::path& folder) : path_(folder / "last-commit") {}

  const std::filesystem::path& path() const { return path_; }

  /// 0 if the file is missing or torn.
  uint64_t read() const;
  void write(uint64_t commit_number);

 private:
  std::filesystem::path path_;
  std::optional<Descriptor> file_;
};

}  // namespace winnow
