#include "server/session/sql_cursor.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/limits.h"

namespace winnow {

SqlCursor::Run SqlCursor::start(const ast::Fetch& fetch) {
  const auto position = static_cast<int64_t>(position_);
  const bool is_absolute = fetch.kind == ast::Fetch::Kind::kAbsolute;
  // The row that the cursor stands on counts as behind it. Before the first there is no such row.
  if (fetch.count < 0 || (position > 0 && fetch.count <= (is_absolute ? position : 0))) {
    throw Error(syntax().is_no_scroll ? sqlstate::kObjectNotInPrerequisiteState
                                      : sqlstate::kFeatureNotSupported,
                "cursor can only scan forward");
  }

  const uint64_t distance = fetch.count - (is_absolute ? position : 0);
  const uint64_t given =
      fetch.kind == ast::Fetch::Kind::kForward ? distance : std::min<uint64_t>(distance, 1);
  resume();
  return {distance - given, given};
}

std::optional<Batch> SqlCursor::next(Run& run) {
  while (run.rows_to_skip > 0) {
    const size_t skipped = take(run.rows_to_skip).row_count;
    run.rows_to_skip -= skipped > 0 ? skipped : run.rows_to_skip;
  }
  Batch rows = run.rows_to_give > 0 ? take(run.rows_to_give) : Batch();
  run.rows_to_give -= rows.row_count;
  return rows.row_count > 0 ? std::optional(std::move(rows)) : std::nullopt;
}

Batch SqlCursor::take(uint64_t count) {
  if (next_row_ == batch_.row_count) {
    batch_ = portal_->fetch().value_or(Batch());
    next_row_ = 0;
  }
  Selection rows(std::min<uint64_t>(count, batch_.row_count - next_row_));
  std::iota(rows.begin(), rows.end(), static_cast<uint32_t>(next_row_));
  next_row_ += rows.size();
  position_ += rows.size();
  return rows.size() == batch_.row_count ? batch_ : batch_.take(rows);
}

void SqlCursors::add(SqlCursor cursor) {
  const std::string name = cursor.syntax().name;
  if (cursors_.contains(name)) {
    throw Error(sqlstate::kDuplicateCursor, "cursor {} already exists", quote_for_message(name));
  }
  if (cursors_.size() >= limits::kMaxOpenCursors) {
    throw Error(sqlstate::kProgramLimitExceeded, "a session can have at most {} open cursors",
                limits::kMaxOpenCursors);
  }
  cursors_.emplace(name, std::move(cursor));
}

SqlCursor* SqlCursors::find(std::string_view name) {
  const auto found = cursors_.find(name);
  return found == cursors_.end() ? nullptr : &found->second;
}

SqlCursor& SqlCursors::require(std::string_view name) {
  SqlCursor* cursor = find(name);
  if (!cursor) {
    throw Error(sqlstate::kInvalidCursorName, "cursor {} does not exist", quote_for_message(name));
  }
  return *cursor;
}

void SqlCursors::close(std::string_view name) {
  cursors_.erase(std::string(name));
}

void SqlCursors::commit() {
  std::erase_if(cursors_, [](const auto& entry) { return !entry.second.syntax().is_held; });
  for (auto& [name, cursor] : cursors_) {
    cursor.is_committed_ = true;
  }
}

void SqlCursors::roll_back_to(uint64_t serial) {
  std::erase_if(cursors_, [&](const auto& entry) {
    return !entry.second.is_committed_ && entry.second.serial_ > serial;
  });
}

}  // namespace winnow
