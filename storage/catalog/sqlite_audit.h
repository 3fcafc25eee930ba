#pragma once

#include <span>
#include <vector>

#include "storage/catalog/audit_entry.h"
#include "storage/catalog/sqlite.h"

/// The table `audit` of the SQLite catalog. A caller that writes has a transaction open.
namespace winnow {

void create_audit_table(sqlite::Connection& connection);
void record_audit_rows(sqlite::Connection& connection, std::span<const AuditEntry> entries);
std::vector<AuditEntry> load_audit_rows(sqlite::Connection& connection);
/// See Catalog::settle_audit.
void settle_audit_rows(sqlite::Connection& connection, const OldestDeletions& remaining,
                       int64_t kept_since);

}  // namespace winnow
