#include "storage/catalog/sql.h"

#include "core/error.h"

namespace winnow::sql {

bool Statement::next() {
  if (!has_started_) {
    with();
  }
  return cursor_->next();
}

int64_t Statement::single_integer() {
  if (!next()) {
    throw Error(sqlstate::kDataCorrupted, "the catalog \"{}\" lacks a row", connection_.name());
  }
  return integer(0);
}

std::optional<int64_t> Statement::optional_integer(int column) const {
  return is_null(column) ? std::nullopt : std::optional(integer(column));
}

}  // namespace winnow::sql
