#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "storage/catalog/catalog.h"
#include "storage/catalog/sql.h"

/// Schemas, partitions, vectors and receipts as rows of a catalog, of either kind. A caller that
/// writes has a transaction open.
namespace winnow {

/// What commit `through` has, of that which was added after commit `after`.
CatalogState load_rows(sql::Connection& connection, uint64_t after, uint64_t through);
std::optional<Receipt> load_receipt(sql::Connection& connection, TableId table,
                                    const std::string& key_digest);
uint64_t load_last_commit_number(sql::Connection& connection);

/// All of it but its row of `commits`. Throws 40001 unless it directly follows the last.
void record_commit(sql::Connection& connection, const CatalogCommit& commit, bool begins_run);
void drop_expired_receipts(sql::Connection& connection);

/// In a transaction, if anyone may be committing.
CatalogImage load_image(sql::Connection& connection);
/// Into empty tables. All of it but its row of `commits`.
void record_image(sql::Connection& connection, const CatalogImage& image);
/// Those two members of it.
CatalogCopy load_lineage(sql::Connection& connection);

/// Throws XX001 if it would give out an id that is in use.
void require_unused_ids(sql::Connection& connection);
Error damaged_catalog(const sql::Connection& connection, std::string_view fault);

}  // namespace winnow
