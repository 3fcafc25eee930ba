#include "storage/catalog/audit_rows.h"

#include "core/time/timestamp.h"

namespace winnow {

void record_audit_rows(sql::Connection& connection, std::span<const AuditEntry> entries) {
  for (const AuditEntry& entry : entries) {
    sql::Statement(connection, R"(
      INSERT INTO audit (user_name, command, table_id, table_name, row_count, at, erased_at)
      VALUES (?, ?, ?, ?, ?, ?, ?))")
        .run(entry.user_name, entry.command, entry.table, entry.table_name, entry.row_count,
             entry.at, entry.erased_at);
  }
}

std::vector<AuditEntry> load_audit_rows(sql::Connection& connection) {
  std::vector<AuditEntry> entries;
  sql::Statement rows(connection, R"(
    SELECT user_name, command, table_id, table_name, row_count, at, erased_at
    FROM audit ORDER BY number)");
  while (rows.next()) {
    entries.push_back({rows.text(0), rows.text(1), static_cast<TableId>(rows.integer(2)),
                       rows.text(3), static_cast<uint64_t>(rows.integer(4)), rows.integer(5),
                       rows.optional_integer(6)});
  }
  return entries;
}

void settle_audit_rows(sql::Connection& connection, const OldestDeletions& remaining,
                       int64_t kept_since) {
  std::vector<int64_t> erased;
  sql::Statement open(connection, "SELECT number, table_id, at FROM audit WHERE erased_at IS NULL");
  while (open.next()) {
    const auto oldest = remaining.find(open.integer(1));
    if (oldest == remaining.end() || open.integer(2) < oldest->second) {
      erased.push_back(open.integer(0));
    }
  }

  const int64_t now = current_time();
  sql::Statement mark(connection, "UPDATE audit SET erased_at = ? WHERE number = ?");
  for (const int64_t number : erased) {
    mark.run(now, number);
  }
  sql::Statement(connection, "DELETE FROM audit WHERE erased_at < ?").run(kept_since);
}

}  // namespace winnow
