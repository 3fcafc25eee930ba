#include "storage/transaction.h"

#include <utility>

namespace winnow {

void Transaction::apply(Change change) {
  auto next = std::make_shared<Snapshot>(*view_);
  next->apply(change);
  changes_.push_back(std::move(change));
  view_ = std::move(next);
}

void Transaction::commit() {
  if (!changes_.empty()) {
    database_.commit(std::exchange(changes_, {}));
  }
}

}  // namespace winnow
