#include "storage/cluster/pairing.h"

#include "storage/deletes/vector_files.h"
#include "storage/partition/partition.h"

namespace winnow {
namespace {

constexpr const char* kMarkFile = "mark";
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

std::string make_mark(const std::string& database_id) {
  return database_id + ' ' + make_token();
}

}  // namespace

std::optional<std::string> read_mark(FileStore& bucket) {
  return read_line(bucket, kMarkFile);
}

std::string database_of(const std::string& mark) {
  return mark.substr(0, mark.find(' '));
}

std::string begin_migration(FileStore& bucket, const std::string& database_id) {
  std::string mark = make_mark(database_id);
  write_line(bucket, kMigrationFile, database_id);
  write_line(bucket, kMarkFile, mark);
  return mark;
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
  const std::optional<std::string> wanted = catalog.mark();
  if (mark && mark == wanted) {
    return;
  }
  const char* hint =
      mark && !wanted ? "Check catalog.url and catalog.schema. If `winnow migrate` was cut short, "
                        "run it again."
                      : "Check s3.bucket and s3.prefix, and catalog.url and catalog.schema.";
  if (mark && wanted && database_of(*mark) == database_of(*wanted)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "the bucket \"{}\" and the catalog \"{}\" are of two copies of one database",
                bucket_name, catalog.name())
        .with_hint(hint);
  }
  const auto describe = [](const std::optional<std::string>& each) {
    return each ? "database " + quote_for_message(database_of(*each)) : "no database";
  };
  throw Error(sqlstate::kObjectNotInPrerequisiteState,
              "the bucket \"{}\" is marked for {}, and the catalog \"{}\" has {}", bucket_name,
              describe(mark), catalog.name(), describe(wanted))
      .with_hint(hint);
}

// A server joins only once the mark is there, so without it nothing can have been written.
void make_or_require_pair(FileStore& bucket, const std::string& bucket_name,
                          PostgresCatalog& catalog, Roster& roster) {
  if (!read_mark(bucket) && !has_table_files(bucket)) {
    const std::string database_id = make_token();
    catalog.create({database_id}, make_mark(database_id));
    if (catalog.last_commit_number() == 0 && roster.list().empty() && !read_mark(bucket)) {
      write_line(bucket, kMarkFile, catalog.mark().value());
    }
  }
  require_pair(bucket, bucket_name, catalog);
  end_migration(bucket);
}

}  // namespace winnow
