#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "core/sketch/blocked_bloom.h"
#include "storage/catalog/catalog.h"
#include "storage/deletes/row_trail.h"
#include "storage/format/manifest.h"
#include "storage/partition/partition_store.h"

namespace winnow {

/// The part of an immutable partition that stays in memory: its manifest and its filters.
/// Thread-safe.
class Partition {
 public:
  /// Reads the manifest. If that fails the partition still opens, and manifest() throws the error.
  /// A filter that is damaged, or that the budget has no room for, is left out.
  /// If `table` is given, a column that is not of its type there is a fault too.
  Partition(PartitionStore& store, const PartitionRecord& record,
            const TableSchema* table = nullptr);
  /// Removes the files, if they are disposable.
  ~Partition();

  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;

  PartitionId id() const { return record_.id; }
  const PartitionRecord& record() const { return record_; }
  const PartitionPaths& paths() const { return paths_; }
  PartitionStore& store() const { return store_; }
  const std::shared_ptr<const RowTrail>& trail() const { return trail_; }
  /// When it was written, or else when the server started.
  std::chrono::steady_clock::time_point opened_at() const { return opened_at_; }

  /// Why the manifest could not be read, if it could not.
  const std::optional<Error>& fault() const { return fault_; }
  const Manifest& manifest() const {
    if (fault_) {
      throw Error(*fault_);
    }
    return manifest_;
  }

  /// Null if there is none to ask. `keys` is one of the manifest's.
  const BlockedBloom* filter(const StoredKeys& keys) const {
    const auto& slot = filters_[&keys - manifest_.keys.data()];
    return slot ? &*slot : nullptr;
  }

  /// Whether it holds a column that `schema` has dropped.
  bool has_dropped_column(const TableSchema& schema) const;

  /// Files are disposable until a commit adds them, and again once one has retired them.
  void set_disposable(bool disposable) const { disposable_.store(disposable); }

 private:
  void load(const TableSchema* table);
  void load_filters(std::string_view bits);

  PartitionStore& store_;
  PartitionRecord record_;
  PartitionPaths paths_;
  std::optional<Error> fault_;
  Manifest manifest_;
  std::vector<std::optional<BlockedBloom>> filters_;
  MemoryReservation filter_memory_;
  std::shared_ptr<const RowTrail> trail_ = std::make_shared<RowTrail>(record_.id);
  std::chrono::steady_clock::time_point opened_at_ = std::chrono::steady_clock::now();
  mutable std::atomic<bool> disposable_ = false;
};

void set_disposable(const std::vector<std::shared_ptr<const Partition>>& partitions,
                    bool disposable);

/// The partitions that have folders and are not among `live`.
std::vector<PartitionId> find_orphans(FileStore& files, const std::set<PartitionId>& live);

/// The catalog's row for the partition that `manifest` describes.
PartitionRecord record_of(const Manifest& manifest);

}  // namespace winnow
