#include "storage/cluster/clean_up.h"

#include <map>

#include <spdlog/spdlog.h>

#include "storage/cluster/side_by_side.h"
#include "storage/deletes/vector_files.h"
#include "storage/partition/partition.h"

namespace winnow {

void CleanUp::remove_unneeded() {
  // So that a long list makes progress even if the store fails now and then.
  constexpr size_t kPartitionsAtOnce = 256;
  const std::vector<PartitionId> all = roster_.unneeded_partitions();
  for (std::span<const PartitionId> rest = all; !rest.empty();) {
    const auto some = rest.first(std::min(rest.size(), kPartitionsAtOnce));
    side_by_side(some.size(),
                 [&](size_t index) { files_.remove(PartitionPaths(some[index]).folder); });
    roster_.note_removed(some, {});
    rest = rest.subspan(some.size());
  }

  if (const std::vector<uint64_t> ids = roster_.unneeded_vector_files(); !ids.empty()) {
    side_by_side(ids.size(), [&](size_t index) { files_.remove(vector_file_path(ids[index])); });
    roster_.note_removed({}, ids);
  }
}

// The bucket is listed before the catalog is asked. The other way round, an upload that began in
// between would be known to neither.
void CleanUp::remove_orphans() {
  std::map<uint64_t, std::string> paths;
  for (const PartitionId id : find_orphans(files_, {})) {
    paths[id] = PartitionPaths(id).folder;
  }
  for (const std::string& path : VectorFiles().find_orphans(files_)) {
    paths[parse_vector_file_path(path).value()] = path;
  }
  if (!paths.empty() && paths.rbegin()->first >= roster_.next_id()) {
    throw Error(sqlstate::kDataCorrupted, "the bucket has \"{}\", which is newer than the catalog",
                paths.rbegin()->second)
        .with_hint(
            "The catalog was restored by itself, or has lost commits. Restore both from one "
            "backup.");
  }

  std::vector<uint64_t> ids;
  ids.reserve(paths.size());
  for (const auto& [id, path] : paths) {
    ids.push_back(id);
  }
  const std::vector<uint64_t> orphans = roster_.find_orphans(ids);
  side_by_side(orphans.size(), [&](size_t index) {
    spdlog::info("removing {}, which no table has", paths.at(orphans[index]));
    files_.remove(paths.at(orphans[index]));
  });
}

void CleanUp::update_retired() {
  const std::lock_guard update_lock(update_mutex_);
  std::vector<PendingRemovals::Retired> current = roster_.list_retired();
  const std::lock_guard lock(mutex_);
  retired_.swap(current);
}

std::vector<PendingRemovals::Retired> CleanUp::retired() const {
  const std::lock_guard lock(mutex_);
  return retired_;
}

}  // namespace winnow
