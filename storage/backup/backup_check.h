#pragma once

#include <string>

#include "storage/backup/listing.h"
#include "storage/checking/verification.h"

namespace winnow {

/// Throws 55000 if the folder holds no backup, or one that has never been whole.
BackupListing read_whole_backup(const std::string& folder);

/// Compares every file with its digest, and then verifies them as those of a data folder.
VerificationReport verify_backup(const std::string& folder, const BackupListing& listing);

/// Only the second step, and not for the partitions whose files are among `verified_before`.
VerificationReport verify_backup_contents(const std::string& folder, const BackupListing& listing,
                                          const FileDigests& verified_before);

/// Throws XX001 unless `digest` is the one that the listing has for `path`.
void require_listed_digest(const BackupListing& listing, const std::string& path,
                           const std::string& digest);

}  // namespace winnow
