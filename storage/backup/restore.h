#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "storage/backup/listing.h"
#include "storage/checking/verification.h"

namespace winnow {

/// Makes a data folder from a backup, comparing each file with its digest, and returns what it
/// holds. Throws 55000 unless `data_dir` is new or empty, and leaves it so after any error. No
/// server starts on one that a crash has cut short. `note_copied` is told each number of bytes.
VerificationReport restore_backup(const std::string& backup, const BackupListing& listing,
                                  const std::string& data_dir,
                                  const std::function<void(uint64_t)>& note_copied);

}  // namespace winnow
