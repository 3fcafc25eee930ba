#include "storage/cluster/migration.h"

#include <filesystem>
#include <mutex>

#include "storage/backup/checkpoint.h"
#include "storage/backup/digesting_reader.h"
#include "storage/backup/listing.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/cluster/pairing.h"
#include "storage/cluster/side_by_side.h"
#include "storage/files/local_file_store.h"
#include "storage/s3/s3_file_store.h"

namespace winnow {
namespace {

Error occupied(std::string_view kind, const std::string& name) {
  return Error(sqlstate::kObjectNotInPrerequisiteState, "the {} \"{}\" holds another database",
               kind, name)
      .with_hint("Nothing was changed. Name an s3.prefix and a catalog.schema that are new.");
}

void require_data_folder(const std::string& data_dir) {
  if (is_backup(data_dir)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "\"{}\" is a backup, not a data folder",
                data_dir)
        .with_hint("Make a data folder from it with `winnow restore`.");
  }
  if (!std::filesystem::exists(std::filesystem::path(data_dir) / kCatalogFile)) {
    throw Error(sqlstate::kUndefinedFile, "\"{}\" is no data folder: it has no {}", data_dir,
                kCatalogFile);
  }
}

/// The catalog is of the same database, and may have gone on since.
void require_same_history(const CatalogImage& source, const CatalogImage& target) {
  const uint64_t last = source.contents.number;
  if (target.contents.number < last || CatalogCopy{"", source.runs, ""}.run_of(last) !=
                                           CatalogCopy{"", target.runs, ""}.run_of(last)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "the data folder has had commits since it was migrated, and the cluster lacks them")
        .with_hint(
            "Nothing was changed. Migrate it to an s3.prefix and a catalog.schema that are new.");
  }
}

/// Empty if there is no such file.
std::string digest_if_there(FileStore& files, const std::string& path) {
  try {
    return DigestingReader(files, path).digest();
  } catch (const Error& error) {
    if (error.state() != sqlstate::kUndefinedFile) {
      throw;
    }
    return "";
  }
}

/// Returns whether it had to.
bool copy_file(FileStore& folder, FileStore& bucket, const std::string& path) {
  const std::string digest = DigestingReader(folder, path).digest();
  if (digest_if_there(bucket, path) == digest) {
    return false;
  }
  bucket.remove(path);
  const std::unique_ptr<FileWriter> writer = bucket.create(path);
  for (DigestingReader reader(folder, path); !reader.is_done();) {
    writer->append(reader.next());
  }
  writer->finish();
  if (digest_if_there(bucket, path) != digest) {
    throw Error(sqlstate::kDataCorrupted, "the bucket does not give back \"{}\" as it was sent",
                path);
  }
  return true;
}

}  // namespace

MigrationOutcome migrate(const std::string& data_dir, const Settings& settings,
                         const std::function<void(uint64_t)>& note_progress) {
  require_data_folder(data_dir);
  const std::unique_ptr<Catalog> source = open_sqlite_catalog(data_dir, CatalogAccess::kOwn);
  const CatalogImage image = read_sqlite_image(data_dir);
  const std::unique_ptr<FileStore> bucket = open_uncached_s3_file_store(settings.s3);
  const std::string bucket_name = name_of_bucket(settings.s3);
  PostgresCatalog target(settings.catalog);

  MigrationOutcome outcome;
  if (const std::optional<std::string> id = target.database_id()) {
    if (id != image.database_id) {
      throw occupied("catalog", target.name());
    }
    require_pair(*bucket, bucket_name, target);
    require_same_history(image, target.image());
    outcome.was_done_before = true;
    return outcome;
  }
  const std::optional<std::string> mark = read_mark(*bucket);
  if (mark ? database_of(*mark) != image.database_id : has_table_files(*bucket)) {
    throw occupied("bucket", bucket_name);
  }
  if (mark && !is_being_migrated(*bucket)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "the bucket \"{}\" belongs to a cluster, whose catalog is not \"{}\"", bucket_name,
                target.name())
        .with_hint(
            "Nothing was changed. Check catalog.url and catalog.schema, or name a new s3.prefix.");
  }

  const auto folder = open_local_file_store(data_dir, settings.storage.max_open_files);
  outcome.contents = verify_database(*source, *folder);
  if (!outcome.contents.faults.empty()) {
    throw Error(sqlstate::kDataCorrupted, "{}", outcome.contents.faults.front())
        .with_hint("Nothing was changed. `winnow check` lists all the damage.");
  }

  const std::string new_mark = begin_migration(*bucket, image.database_id);
  const std::vector<std::string> paths = files_of(source->load(image.contents.number));
  std::mutex mutex;
  side_by_side(paths.size(), [&](size_t index) {
    const bool is_copied = copy_file(*folder, *bucket, paths[index]);
    const uint64_t bytes = folder->size(paths[index]);
    const std::lock_guard lock(mutex);
    ++outcome.files;
    outcome.copied_files += is_copied ? 1 : 0;
    outcome.copied_bytes += is_copied ? bytes : 0;
    note_progress(bytes);
  });
  // An earlier try may have copied what the folder has since retired.
  const auto is_trusted = [](PartitionId /*id*/) { return true; };
  for (const std::string& path : verify_database(*source, *bucket, is_trusted).orphans) {
    bucket->remove(path);
  }

  target.create(image, new_mark);
  require_pair(*bucket, bucket_name, target);
  end_migration(*bucket);
  return outcome;
}

}  // namespace winnow
