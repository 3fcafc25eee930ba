#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace winnow {

struct VerificationReport {
  uint64_t tables = 0;
  uint64_t partitions = 0;
  uint64_t rows = 0;
  uint64_t bytes = 0;
  std::vector<std::string> faults;   ///< Each names its file.
  std::vector<std::string> orphans;  ///< Folders that no table has. They do no harm.
};

/// Reads every byte of every partition in a data folder, and changes nothing. Beyond checksums, it
/// proves that a look-up would find each row: that bounds, filter and index all admit its keys.
/// Throws if the catalog cannot be read.
VerificationReport verify_data_folder(const std::string& data_dir);

}  // namespace winnow
