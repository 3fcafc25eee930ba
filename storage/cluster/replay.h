#pragma once

#include <map>
#include <memory>
#include <vector>

#include "storage/catalog/catalog.h"
#include "storage/cluster/commit_notes.h"
#include "storage/cluster/held_snapshots.h"

/// Makes snapshots from what other servers have committed. It reads the files that are new here,
/// and throws if the store fails. One that is missing or damaged fails only the statements that
/// need it.
namespace winnow {

struct Replayed {
  std::shared_ptr<Snapshot> next;  ///< With the lease of the one before.
  std::vector<std::shared_ptr<const Partition>> added;
  std::vector<std::shared_ptr<const Partition>> retired;
};

/// `change` is of all the commits after `last`, and `notes` are by the number of each. It lays the
/// trails of their merges, so the result must be published.
Replayed replay_commits(const Snapshot& last, CatalogCommit change,
                        const std::map<uint64_t, CommitNotes>& notes, PartitionStore& store,
                        const HeldSnapshots& held);

/// For any state, earlier or later, when what came between is not known. No change that began
/// before it fits afterwards unless all its rows are still in place.
Replayed replay_state(const Snapshot& last, const CatalogState& state, PartitionStore& store,
                      const HeldSnapshots& held);

}  // namespace winnow
