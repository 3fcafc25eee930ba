#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "storage/change.h"
#include "storage/database.h"
#include "storage/snapshot.h"

namespace winnow {

/// A snapshot plus its own pending changes. Dropping it without a commit removes the partitions
/// that it wrote. Not thread-safe, but the snapshots that it hands out are immutable.
class Transaction {
 public:
  explicit Transaction(Database& database) : Transaction(database, database.newest()) {}
  Transaction(Database& database, std::shared_ptr<const Snapshot> base)
      : database_(database), base_(std::move(base)), view_(base_) {}

  /// The tables as the transaction sees them. Null between let_go and refresh.
  const std::shared_ptr<const Snapshot>& view() const { return view_; }

  /// Moves the view up to the newest commit. Throws where a pending change no longer fits.
  void refresh();

  /// Returns a name by which others can take the view, without the pending changes, until the
  /// transaction ends.
  const std::string& export_snapshot();

  /// Drops the view, and so its hold on files, unless there are changes that rest on it.
  void let_go();

  /// Both throw, and change nothing, where a change does not fit the view.
  void apply(Change change);
  void apply(std::vector<Change> changes);
  /// Whether a change also takes the rows that others commit before it.
  enum class Extent : uint8_t { kRowsSeen, kWholeTable };
  /// For the change that was applied last. It is committed, or undone, with that.
  void add_to_audit(AuditEntry entry, Extent extent);
  /// Applies the change that makes the table, and returns its schema.
  std::shared_ptr<const TableSchema> create_table(const TableDefinition& definition);

  bool has_changes() const { return !changes_.empty(); }
  /// A point that roll_back_to can return to.
  size_t mark();
  void roll_back_to(size_t mark);

  /// Keeps others from deleting the table's rows until the commit, or until end_turn.
  void take_turn(TableId table, const std::function<void()>& check_interruption);
  /// For when the commit must wait for a client.
  void idle_turn();
  void end_turn() { turn_.reset(); }

  /// Durable and visible on return. The transaction is spent, whatever the outcome. It may
  /// have to wait for a turn, and `check_interruption` can end that.
  void commit(const std::function<void()>& check_interruption = [] {});

 private:
  /// Makes the view from `base` and the changes. Throws, and changes nothing, if they do not fit.
  void replay(std::shared_ptr<const Snapshot> base);
  void add_to_list(Change change);

  Database& database_;
  std::shared_ptr<const Snapshot> base_;
  std::shared_ptr<const Snapshot> view_;
  std::vector<Change> changes_;
  std::vector<AuditEntry> audit_;
  std::vector<size_t> audit_marks_;  ///< How many changes there were at each entry.
  size_t last_mark_ = 0;
  std::optional<TableTurns::Turn> turn_;
  std::list<ExportedSnapshot> exports_;
};

}  // namespace winnow
