#pragma once

#include <mutex>
#include <vector>

#include "storage/files/file_store.h"
#include "storage/postgres/roster.h"

namespace winnow {

/// Removes from a cluster's bucket what no server can need. Any number of servers may do so at
/// once. Thread-safe.
class CleanUp {
 public:
  CleanUp(FileStore& files, Roster& roster) : files_(files), roster_(roster) {}

  /// The files that commits have retired.
  void remove_unneeded();
  /// Those that a server wrote and can no longer commit. It lists the whole bucket. Throws XX001,
  /// and removes nothing, if that has a file whose id the catalog has yet to give out.
  void remove_orphans();

  void update_retired();
  /// As of the last update.
  std::vector<PendingRemovals::Retired> retired() const;

 private:
  FileStore& files_;
  Roster& roster_;
  std::mutex update_mutex_;  ///< So that an older list never replaces a newer.
  mutable std::mutex mutex_;
  std::vector<PendingRemovals::Retired> retired_;  ///< Guarded by mutex_.
};

}  // namespace winnow
