#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "storage/catalog/catalog.h"
#include "storage/snapshot.h"

namespace winnow {

/// All that makes up a database at one commit. Its files stay on the disk for as long as it lives.
struct Checkpoint {
  int64_t time = 0;  ///< It has every commit that was acknowledged before this.
  CatalogCopy catalog;
  std::vector<std::string> paths;

  std::shared_ptr<const Snapshot> snapshot;  ///< Holds the partitions.
  std::shared_ptr<const void> vector_files;
};

/// The paths of all the files that a state names.
std::vector<std::string> files_of(const CatalogState& state);

}  // namespace winnow
