#include "storage/cluster/pairing.h"

#include "storage/deletes/vector_files.h"
#include "storage/partition/partition.h"

namespace winnow {
namespace {

constexpr const char* kMarkFile = "database-id";
constexpr const char* kMigrationFile = "migration-under-way";

std::optional<std::string> read_line(FileStore& bucket, const std::string& path) {
  try {
    const std::string line = bucket.read_whole(path);
    return line.substr(0, line.find('\n'));
  } catch (const Error& error) {
    if (error.state() != sqlstate::kUndefinedFile) {
      throw;
    }
    return std::nullopt;
  }
}

void write_line(FileStore& bucket, const std::string& path, const std::string& line) {
  const std::unique_ptr<FileWriter> writer = bucket.create(path);
  writer->append(line + '\n');
  writer->finish();
}

}  // namespace

std::optional<std::string> read_mark(FileStore& bucket) {
  return read_line(bucket, kMarkFile);
}

void begin_migration(FileStore& bucket, const std::string& database_id) {
  write_line(bucket, kMigrationFile, database_id);
  write_line(bucket, kMarkFile, database_id);
}

bool is_being_migrated(FileStore& bucket) {
  return read_line(bucket, kMigrationFile).has_value();
}

void end_migration(FileStore& bucket) {
  bucket.remove(kMigrationFile);
}

bool has_table_files(FileStore& bucket) {
  return !find_orphans(bucket, {}).empty() || !VectorFiles().find_orphans(bucket).empty();
}

void require_pair(FileStore& bucket, const std::string& bucket_name, PostgresCatalog& catalog) {
  const std::optional<std::string> mark = read_mark(bucket);
  const std::optional<std::string> id = catalog.database_id();
  if (!mark || mark != id) {
    const auto describe = [](const std::optional<std::string>& each) {
      return each ? "database " + quote_for_message(*each) : "no database";
    };
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "the bucket \"{}\" is marked for {}, and the catalog \"{}\" has {}", bucket_name,
                describe(mark), catalog.name(), describe(id))
        .with_hint(mark && !id
                       ? "Check catalog.url and catalog.schema. If `winnow migrate` was cut short, "
                         "run it again."
                       : "Check s3.bucket and s3.prefix, and catalog.url and catalog.schema.");
  }
}

// A server joins only once the mark is there, so without it nothing can have been written.
void make_or_require_pair(FileStore& bucket, const std::string& bucket_name,
                          PostgresCatalog& catalog, Roster& roster) {
  if (!read_mark(bucket) && !has_table_files(bucket)) {
    catalog.create({make_token()});
    if (catalog.last_commit_number() == 0 && roster.list().empty() && !read_mark(bucket)) {
      write_line(bucket, kMarkFile, catalog.database_id().value());
    }
  }
  require_pair(bucket, bucket_name, catalog);
  end_migration(bucket);
}

}  // namespace winnow
