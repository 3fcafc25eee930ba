#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "storage/catalog/audit_entry.h"
#include "storage/catalog/receipt.h"
#include "storage/deletes/delta_format.h"
#include "storage/schema.h"

namespace winnow {

/// What the catalog knows of a partition: enough to list it even if its files are damaged.
struct PartitionRecord {
  PartitionId id = 0;
  uint32_t format_version = 0;
  uint64_t row_count = 0;
  std::optional<int64_t> min_time;
  std::optional<int64_t> max_time;
  uint64_t manifest_bytes = 0;
  uint64_t index_bytes = 0;
  uint64_t data_bytes = 0;

  bool operator==(const PartitionRecord&) const = default;
};

struct TablePartition {
  TableId table = 0;
  uint64_t place = 0;  ///< See ListedPartition.
  PartitionRecord record;
};

/// Where a partition's deletion vector lies.
struct VectorRecord {
  PartitionId partition = 0;
  uint64_t file_id = 0;
  delta::Frame frame;
  uint64_t count = 0;
  int64_t deleted_at = 0;   ///< None of its rows was deleted earlier.
  uint64_t deleted_in = 0;  ///< Nor by an earlier commit. It is not in the row.
};

/// The catalog as one commit left it. Partitions are in the order of their places and ids.
struct CatalogState {
  uint64_t commit_number = 0;
  std::vector<TableSchema> tables;
  std::vector<TablePartition> partitions;
  std::vector<VectorRecord> vectors;
};

/// The difference between one state and the next.
struct CatalogCommit {
  uint64_t number = 0;  ///< One more than that of the state which it changes.
  std::string token;    ///< Unique to this attempt.
  /// A table that is altered is among both.
  std::vector<TableSchema> added_tables;
  std::vector<TableId> retired_tables;
  std::vector<TablePartition> added_partitions;
  std::vector<PartitionId> retired_partitions;
  /// A partition whose vector grows is among both.
  std::vector<VectorRecord> added_vectors;
  std::vector<PartitionId> retired_vectors;
  std::vector<Receipt> receipts;
  std::vector<AuditEntry> audit;

  /// Makes it add all that the state has.
  void add(CatalogState state) {
    added_tables = std::move(state.tables);
    added_partitions = std::move(state.partitions);
    added_vectors = std::move(state.vectors);
  }
};

/// A whole catalog, for one of another kind to start from. CatalogCopy explains the first two.
struct CatalogImage {
  std::string database_id;
  std::map<uint64_t, std::string> runs = {};
  uint64_t next_id = 1;
  CatalogCommit contents = {};  ///< As if its last commit had added everything.
};

/// 128 random bits in hexadecimal.
std::string make_token();

/// A whole catalog, as its last commit left it.
struct CatalogCopy {
  /// Drawn at random when the catalog was made. A restored one keeps it.
  std::string database_id;
  /// From the number of a run's first commit to that commit's token. A run is one opening of the
  /// catalog, so two catalogs that had a commit from the same run agree on all up to it.
  std::map<uint64_t, std::string> runs;
  std::string sqlite_file;  ///< It needs no log beside it.

  /// The token of the run that made a commit, or "none" before the first.
  std::string run_of(uint64_t commit_number) const {
    const auto next = runs.upper_bound(commit_number);
    return next == runs.begin() ? "none" : std::prev(next)->second;
  }
};

/// The durable record of which tables, partitions and deletion vectors exist. Every row carries the
/// numbers of the commits that added and retired it. Callers take turns.
class Catalog {
 public:
  virtual ~Catalog() = default;

  virtual uint64_t last_commit_number() = 0;
  /// `commit_number` is no older than the last call of forget_history.
  virtual CatalogState load(uint64_t commit_number) = 0;

  /// Atomic, and durable on return. It fails unless it directly follows the last commit. After an
  /// error it may have landed all the same: ask has_landed.
  virtual void commit(const CatalogCommit& commit) = 0;
  /// The answer is final: a crash will not change it.
  virtual bool has_landed(const std::string& token) = 0;

  /// One that has not expired.
  virtual std::optional<Receipt> find_receipt(TableId table, const std::string& key_digest) = 0;

  /// The first of `count` ids that nobody else is ever given.
  virtual uint64_t reserve_ids(uint64_t count) = 0;
  /// Drops the rows that only earlier states than the last need.
  virtual void forget_history() = 0;
  /// The same, and it leaves no trace of them in the catalog's own storage.
  virtual void erase_history() = 0;
  /// In the order of their commits.
  virtual std::vector<AuditEntry> load_audit() = 0;
  /// Marks as erased the entries that are older than what `remaining` has for their tables. Drops
  /// those that were erased before `kept_since`.
  virtual void settle_audit(const OldestDeletions& remaining, int64_t kept_since) = 0;

  virtual CatalogCopy copy() = 0;

  /// Throws XX001 if the catalog's own storage is damaged.
  virtual void verify() = 0;
};

}  // namespace winnow
