#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"
#include "storage/schema.h"

/// The names of a partition's files, and the header with which each begins.
namespace winnow {

inline constexpr uint32_t kFormatWithoutFilters = 3;
inline constexpr uint32_t kFormatWithFilters = 4;

inline constexpr std::string_view kPartitionsFolder = "partitions";

struct FileKind {
  std::string_view name;
  std::string_view magic;
};

inline constexpr FileKind kManifestFile{"manifest.hdx", "WINNOWMF"};
inline constexpr FileKind kIndexFile{"index.hdx", "WINNOWIX"};
inline constexpr FileKind kDataFile{"data.hdx", "WINNOWDT"};

struct PartitionPaths {
  std::string folder;
  std::string manifest;
  std::string index;
  std::string data;

  explicit PartitionPaths(std::string folder_path);
  explicit PartitionPaths(PartitionId partition);
};

/// The partition whose folder has this name, if it is such a name.
std::optional<PartitionId> parse_partition_folder(std::string_view name);

/// The same in every format, so that a newer one can be told from damage.
struct FileHeader {
  static constexpr size_t kBytes = 24;

  uint32_t format_version = 0;
  PartitionId partition = 0;

  std::string encode(const FileKind& kind) const;
  /// Reads the start of `bytes`. Throws 0A000 for a format that is newer than this program.
  static FileHeader decode(std::string_view bytes, const FileKind& kind);
};

/// Calls `read`, and puts `path` in any complaint that it has about the file's bytes.
template <typename Function>
auto reading_file(const std::string& path, Function read) {
  try {
    return read();
  } catch (Error& error) {
    if (error.state() == sqlstate::kDataCorrupted) {
      throw std::move(error).within(fmt::format("file \"{}\" is damaged", path));
    }
    throw std::move(error).within(fmt::format("cannot read file \"{}\"", path));
  }
}

}  // namespace winnow
