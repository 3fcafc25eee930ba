#pragma once

#include <memory>
#include <vector>

#include "storage/change.h"
#include "storage/database.h"
#include "storage/snapshot.h"

namespace winnow {

/// A snapshot plus its own pending changes. Dropping it without a commit removes the partitions
/// that it wrote. Not thread-safe, but the snapshots that it hands out are immutable.
class Transaction {
 public:
  explicit Transaction(Database& database)
      : database_(database), base_(database.snapshot()), view_(base_) {}

  /// The tables as the transaction sees them.
  const std::shared_ptr<const Snapshot>& view() const { return view_; }

  /// Moves the view up to the newest commit. Throws where a pending change no longer fits.
  void refresh();

  /// Throws, and changes nothing, where `change` does not fit the view.
  void apply(Change change);
  /// Applies the change that makes the table, and returns its schema.
  std::shared_ptr<const TableSchema> create_table(const TableDefinition& definition,
                                                  bool may_join_existing);

  size_t change_count() const { return changes_.size(); }
  /// Forgets all but the first `count` changes.
  void roll_back_to(size_t count);

  /// Durable and visible on return. The transaction is spent, whatever the outcome.
  void commit();

 private:
  /// Makes the view from `base` and the changes. Throws, and changes nothing, if they do not fit.
  void replay(std::shared_ptr<const Snapshot> base);

  Database& database_;
  std::shared_ptr<const Snapshot> base_;
  std::shared_ptr<const Snapshot> view_;
  std::vector<Change> changes_;
};

}  // namespace winnow
