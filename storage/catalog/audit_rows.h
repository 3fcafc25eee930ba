#pragma once

#include <span>
#include <vector>

#include "storage/catalog/audit_entry.h"
#include "storage/catalog/sql.h"

/// The table `audit` of a catalog. A caller that writes has a transaction open.
namespace winnow {

void record_audit_rows(sql::Connection& connection, std::span<const AuditEntry> entries);
std::vector<AuditEntry> load_audit_rows(sql::Connection& connection);
/// See Catalog::settle_audit.
void settle_audit_rows(sql::Connection& connection, const OldestDeletions& remaining,
                       int64_t kept_since);

}  // namespace winnow
