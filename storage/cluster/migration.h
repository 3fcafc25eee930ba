#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "config/settings.h"
#include "storage/checking/verification.h"

namespace winnow {

struct MigrationOutcome {
  bool was_done_before = false;  ///< If so, the rest says nothing.
  VerificationReport contents;
  uint64_t files = 0;
  uint64_t copied_files = 0;  ///< The others were there from an earlier try.
  uint64_t copied_bytes = 0;
};

/// Copies a data folder that no server is using into the empty bucket and catalog that the settings
/// name. The folder is verified first, and each file is read back. The catalog is made last, in one
/// transaction: until then no server starts on them, and another call goes on where this one
/// stopped. `note_progress` is given counts of bytes, by one thread at a time.
MigrationOutcome migrate(const std::string& data_dir, const Settings& settings,
                         const std::function<void(uint64_t)>& note_progress);

}  // namespace winnow
