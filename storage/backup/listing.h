#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace winnow {

inline constexpr std::string_view kListingFile = "BACKUP";

/// From a file's path to its Digest.
using FileDigests = std::map<std::string, std::string, std::less<>>;

/// What a backup consists of: see docs/formats/backup.md. To replace it is to commit the backup.
/// As first made, it stands for one that has begun and has never been whole.
struct BackupListing {
  std::string database_id = "none";
  uint64_t commit_number = 0;
  std::string run = "none";  ///< That made the commit: see CatalogCopy.
  int64_t time = 0;
  FileDigests files;

  std::string encode() const;
  /// Throws XX001, also for a path that is_backup_path denies; or 0A000 for a newer format.
  static BackupListing decode(std::string_view text);
  /// The same for the listing of a folder.
  static BackupListing read(const std::string& folder);

  bool is_whole() const { return time != 0; }
  /// Throws XX001 if there is none.
  const std::string& catalog_path() const;

  /// Throws 55000 unless a backup of this state may take the place of `earlier`.
  /// `run_at_earlier_commit` is from this state's own history.
  void require_successor_of(const BackupListing& earlier,
                            std::string_view run_at_earlier_commit) const;
};

bool is_backup(const std::string& folder);

std::string catalog_path_for(std::string_view digest);
/// Whether a listing may name it. None of those leads out of the folder.
bool is_backup_path(std::string_view path);

}  // namespace winnow
