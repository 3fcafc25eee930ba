#include "storage/transaction.h"

#include <utility>

namespace winnow {

void Transaction::refresh() {
  if (std::shared_ptr<const Snapshot> newest = database_.snapshot(); newest != base_) {
    replay(std::move(newest));
  }
}

void Transaction::roll_back_to(size_t count) {
  if (count < changes_.size()) {
    changes_.erase(changes_.begin() + static_cast<ptrdiff_t>(count), changes_.end());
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
  auto next = std::make_shared<Snapshot>(*view_);
  next->apply(change);
  changes_.push_back(std::move(change));
  view_ = std::move(next);
}

std::shared_ptr<const TableSchema> Transaction::create_table(const TableDefinition& definition,
                                                             bool may_join_existing) {
  auto schema = std::make_shared<TableSchema>(make_schema(definition));
  schema->id = database_.allocate_id();
  apply(change::CreateTable{schema, may_join_existing});
  return schema;
}

void Transaction::commit() {
  if (!changes_.empty()) {
    database_.commit(std::exchange(changes_, {}));
  }
}

}  // namespace winnow
