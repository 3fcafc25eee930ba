#include "storage/transaction.h"

#include <utility>

namespace winnow {

void Transaction::refresh() {
  std::shared_ptr<const Snapshot> newest = database_.snapshot();
  if (changes_.empty()) {
    view_ = std::move(newest);
  } else if (newest->commit_number != view_->commit_number) {
    auto next = std::make_shared<Snapshot>(*newest);
    for (const Change& change : changes_) {
      next->apply(change);
    }
    view_ = std::move(next);
  }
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
