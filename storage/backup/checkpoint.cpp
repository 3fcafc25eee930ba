#include "storage/backup/checkpoint.h"

#include <set>

#include "storage/deletes/vector_files.h"
#include "storage/format/partition_files.h"

namespace winnow {

std::vector<std::string> files_of(const CatalogState& state) {
  std::set<std::string> paths;
  for (const TablePartition& partition : state.partitions) {
    const PartitionPaths of_partition(partition.record.id);
    paths.insert({of_partition.data, of_partition.index, of_partition.manifest});
  }
  for (const VectorRecord& vector : state.vectors) {
    paths.insert(vector_file_path(vector.file_id));
  }
  return {paths.begin(), paths.end()};
}

}  // namespace winnow
