#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "config/settings.h"
#include "storage/catalog/catalog.h"
#include "storage/files/file_store.h"

namespace winnow {

struct VerificationReport {
  uint64_t tables = 0;
  uint64_t partitions = 0;
  uint64_t rows = 0;  ///< That are not deleted.
  uint64_t deleted_rows = 0;
  uint64_t bytes = 0;
  std::vector<std::string> faults;   ///< Each names its file.
  std::vector<std::string> orphans;  ///< Folders and files that no table has. They do no harm.
};

/// Reads every byte of every partition and deletion vector in a data folder, and changes nothing.
/// Beyond checksums, it proves that a look-up would find each row: that bounds, filter and index
/// all admit its keys. Throws if the catalog cannot be read.
VerificationReport verify_data_folder(const std::string& data_dir);
/// Of a partition that `is_trusted`, it reads only the deletion vector.
VerificationReport verify_database(
    Catalog& catalog, FileStore& files,
    const std::function<bool(PartitionId)>& is_trusted = [](PartitionId) { return false; });

/// For reading partitions once each, with all their filters.
Settings settings_for_checking();

}  // namespace winnow
