#include "storage/transaction.h"

#include <algorithm>
#include <list>
#include <set>
#include <utility>

namespace winnow {
namespace {

bool adds_or_deletes_rows(const Change& change) {
  return std::holds_alternative<change::AddPartitions>(change) ||
         std::holds_alternative<change::DeleteRows>(change);
}

/// Moves the items of `more` to the end of `items`.
template <typename Item>
void extend(std::vector<Item>& items, std::vector<Item>& more) {
  std::ranges::move(more, std::back_inserter(items));
}

/// The tables whose rows another's statement may be about to delete.
std::set<TableId> contested_tables(std::vector<Change>& changes) {
  std::set<TableId> tables;
  for (Change& change : changes) {
    if (const TableId* table = target_of(change);
        table && !std::holds_alternative<change::AddPartitions>(change)) {
      tables.insert(*table);
    }
  }
  return tables;
}

}  // namespace

void Transaction::refresh() {
  if (std::shared_ptr<const Snapshot> newest = database_.newest(); newest != base_) {
    if (has_changes()) {
      database_.require_lease(base_->lease);
    }
    replay(std::move(newest));
  }
}

const std::string& Transaction::export_snapshot() {
  if (exports_.empty() || exports_.back().snapshot != base_) {
    exports_.push_back(database_.export_snapshot(base_));
  }
  return exports_.back().name;
}

void Transaction::let_go() {
  if (changes_.empty()) {
    base_.reset();
    view_.reset();
  }
}

size_t Transaction::mark() {
  return last_mark_ = changes_.size();
}

void Transaction::roll_back_to(size_t mark) {
  last_mark_ = mark;
  audit_marks_.erase(std::ranges::upper_bound(audit_marks_, mark), audit_marks_.end());
  audit_.resize(audit_marks_.size());
  if (mark < changes_.size()) {
    changes_.erase(changes_.begin() + static_cast<ptrdiff_t>(mark), changes_.end());
    replay(base_);
  }
}

void Transaction::replay(std::shared_ptr<const Snapshot> base) {
  if (changes_.empty()) {
    view_ = base;
  } else {
    auto next = std::make_shared<Snapshot>(*base);
    for (const Change& change : changes_) {
      next->apply(change);
    }
    if (base != base_) {
      next->require_sound_views();
    }
    view_ = std::move(next);
  }
  base_ = std::move(base);
}

void Transaction::apply(Change change) {
  std::vector<Change> one;
  one.push_back(std::move(change));
  apply(std::move(one));
}

void Transaction::apply(std::vector<Change> changes) {
  auto next = std::make_shared<Snapshot>(*view_);
  for (const Change& change : changes) {
    next->apply(change);
  }
  for (Change& change : changes) {
    add_to_list(std::move(change));
  }
  view_ = std::move(next);
}

// The list is replayed after each commit of another, so it is kept short. Within a run of inserts
// and deletes, an insert may move earlier and a delete later.
void Transaction::add_to_list(Change change) {
  auto* add = std::get_if<change::AddPartitions>(&change);
  auto* deletion = std::get_if<change::DeleteRows>(&change);
  for (size_t end = changes_.size(); end > last_mark_ && adds_or_deletes_rows(changes_[end - 1]);
       --end) {
    if (auto* earlier = std::get_if<change::AddPartitions>(&changes_[end - 1]);
        earlier && add && earlier->table == add->table && earlier->written_as == add->written_as) {
      return extend(earlier->partitions, add->partitions);
    }
    if (auto* earlier = std::get_if<change::DeleteRows>(&changes_[end - 1]);
        earlier && deletion && earlier->table == deletion->table &&
        earlier->is_expiry == deletion->is_expiry) {
      deletion->last_deletion = earlier->last_deletion;
      deletion->rows.swap(earlier->rows);
      extend(deletion->rows, earlier->rows);
      changes_.erase(changes_.begin() + static_cast<ptrdiff_t>(end - 1));
      break;
    }
  }
  changes_.push_back(std::move(change));
}

void Transaction::add_to_audit(AuditEntry entry, Extent extent) {
  if (const auto table = extent == Extent::kWholeTable ? base_->find(entry.table) : nullptr) {
    entry.committed_rows_seen = table->live_count();
  }
  audit_.push_back(std::move(entry));
  audit_marks_.push_back(changes_.size());
}

void Transaction::take_turn(TableId table, const std::function<void()>& check_interruption) {
  turn_.emplace(database_.turns(), table, check_interruption);
}

void Transaction::idle_turn() {
  if (turn_) {
    turn_->idle();
  }
}

std::shared_ptr<const TableSchema> Transaction::create_table(const TableDefinition& definition) {
  auto schema = std::make_shared<TableSchema>(make_schema(definition));
  schema->id = database_.allocate_id();
  apply(change::CreateTable{schema});
  return schema;
}

// Turns are taken in the order of the tables' ids, so that no two can wait for each other.
void Transaction::commit(const std::function<void()>& check_interruption) {
  if (has_changes()) {
    const std::set<TableId> tables = contested_tables(changes_);
    std::list<TableTurns::Turn> turns;
    if (!turn_ || tables.size() > tables.count(turn_->table()) || !turn_->resume()) {
      end_turn();
      for (const TableId table : tables) {
        turns.emplace_back(database_.turns(), table, check_interruption);
      }
    }
    database_.commit(std::exchange(changes_, {}), {}, std::exchange(audit_, {}), base_->lease);
  }
  end_turn();
}

}  // namespace winnow
