#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "storage/backup/backup_source.h"
#include "storage/backup/claimed_folder.h"
#include "storage/backup/listing.h"
#include "storage/checking/verification.h"

namespace winnow {

struct BackupOutcome {
  BackupListing listing;
  VerificationReport contents;
  uint64_t copied_files = 0;
  uint64_t copied_bytes = 0;
  /// Those of the earlier backup that were damaged or missing, and have been copied again.
  std::vector<std::string> repaired = {};
};

/// Brings a backup's folder up to date, from a BackupSource. Until commit has replaced the listing,
/// the folder holds the earlier backup whole, however this ends; and what has been copied by then
/// is not copied again.
class BackupUpdate final : public BackupSink {
 public:
  /// Reads every file that is there. Throws 55000 unless the folder is new, empty or a backup.
  explicit BackupUpdate(const std::string& folder);

  /// For the BackupSource.
  BackupListing offer() const;

  void begin_file(std::string_view path) override;
  void append(std::string_view bytes) override;

  /// Verifies what is new, switches to it, and removes what only the earlier backup needed.
  BackupOutcome commit();

 private:
  void end_file();
  void require_same_as_earlier(const std::string& path, const std::string& digest) const;
  void verify();
  void write_listing(const BackupListing& listing);

  ClaimedFolder folder_;
  BackupListing earlier_;
  FileDigests on_disk_;
  std::string path_;  ///< Of the file that is coming.
  std::string listing_text_;
  BackupOutcome outcome_;
};

}  // namespace winnow
