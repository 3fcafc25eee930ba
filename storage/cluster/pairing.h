#pragma once

#include <optional>
#include <string>

#include "storage/files/file_store.h"
#include "storage/postgres/postgres_catalog.h"
#include "storage/postgres/roster.h"

/// A bucket bears the same mark as its catalog. Under any other, its files would be orphans. A mark
/// is the database's id and a token, since a cluster restored from a backup has the same id.
namespace winnow {

std::optional<std::string> read_mark(FileStore& bucket);
std::string database_of(const std::string& mark);

/// Gives the bucket a new mark, which it returns, and notes that its files are only copies, which a
/// later try may replace.
std::string begin_migration(FileStore& bucket, const std::string& database_id);
bool is_being_migrated(FileStore& bucket);
/// Before any server writes to it.
void end_migration(FileStore& bucket);

/// Whether it has any partition or deletion vector.
bool has_table_files(FileStore& bucket);

/// Throws 55000 unless the two belong together.
void require_pair(FileStore& bucket, const std::string& bucket_name, PostgresCatalog& catalog);
/// The same, but it makes a pair of two that are empty. Several servers may call it at once.
void make_or_require_pair(FileStore& bucket, const std::string& bucket_name,
                          PostgresCatalog& catalog, Roster& roster);

}  // namespace winnow
