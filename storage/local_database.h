#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "storage/database.h"

namespace winnow {

/// The tables of one data folder, which no other server has.
class LocalDatabase final : public Database {
 public:
  static std::unique_ptr<LocalDatabase> open(const Settings& settings);

  /// Loads the catalog, the manifests and the deletion vectors, then removes the files that no
  /// commit mentions. One that cannot be read fails the statements that need it, not the start.
  LocalDatabase(std::unique_ptr<FileStore> files, std::unique_ptr<Catalog> catalog,
                const Settings& settings);

  ExportedSnapshot export_snapshot(std::shared_ptr<const Snapshot> snapshot) override;
  std::shared_ptr<const Snapshot> import_snapshot(const std::string& name) override;
  uint64_t allocate_id() override;
  std::optional<Receipt> find_receipt(TableId table, const std::string& key_digest) override;
  void forget_history() override;
  void erase_history() override;
  std::optional<int64_t> unerased_since() override;
  std::vector<AuditEntry> audit() override;
  Checkpoint checkpoint() override;

 private:
  void load();
  void remove_orphans();
  void commit_synced(CommitRequest request) override;

  // The caller of all these holds commit_mutex_.
  uint64_t next_id();
  void keep_spare_room();
  void land(CommitPlan& plan);
  void take_effect(const CommitPlan& plan);
  /// Finds out what became of the doubtful commit, if there is one, and returns whether it landed.
  bool resolve_doubt();

  std::mutex commit_mutex_;  ///< Guards the next eight.
  std::unique_ptr<Catalog> catalog_;
  VectorFiles vector_files_;
  std::weak_ptr<RetiredVectorFiles> retired_vector_files_;  ///< Shared by the checkpoints.
  std::optional<CommitPlan> doubtful_;
  std::optional<int64_t> unerased_since_;
  /// Each table's oldest deletion that a snapshot kept on the disk through the last erase_history.
  OldestDeletions held_since_;
  uint64_t next_id_ = 0;
  uint64_t reserved_ids_end_ = 0;

  std::mutex exports_mutex_;
  std::map<std::string, std::weak_ptr<const std::shared_ptr<const Snapshot>>> exports_;
};

}  // namespace winnow
