#include "storage/backup/restore.h"

#include "storage/backup/backup_check.h"
#include "storage/backup/claimed_folder.h"
#include "storage/backup/digesting_reader.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/files/local_file_store.h"
#include "storage/format/partition_files.h"

namespace winnow {
namespace {

VerificationReport copy_backup(const std::string& backup, const BackupListing& listing,
                               ClaimedFolder& target,
                               const std::function<void(uint64_t)>& note_copied) {
  const auto source = open_local_file_store(backup, 1);
  const auto copy = [&](const std::string& path) {
    target.begin_file();
    for (DigestingReader reader(*source, path); !reader.is_done();) {
      const std::string_view piece = reader.next();
      target.append(piece);
      note_copied(piece.size());
    }
    require_listed_digest(listing, path, target.end_file());
  };

  // A server refuses a folder that has partitions and no catalog.
  make_folder(std::filesystem::path(target.path()) / kPartitionsFolder);
  std::vector<std::string> paths;
  for (const auto& [path, digest] : listing.files) {
    if (path != listing.catalog_path()) {
      copy(path);
      target.name_file(paths.emplace_back(path));
    }
  }
  target.files().sync(paths);
  copy(listing.catalog_path());

  // The digests stand for the verification that the backup passed when it was made.
  VerificationReport report = verify_backup_contents(backup, listing, listing.files);
  if (!report.faults.empty()) {
    throw Error(sqlstate::kDataCorrupted, "{}", report.faults.front());
  }
  target.commit_file(kCatalogFile);
  return report;
}

}  // namespace

VerificationReport restore_backup(const std::string& backup, const BackupListing& listing,
                                  const std::string& data_dir,
                                  const std::function<void(uint64_t)>& note_copied) {
  ClaimedFolder target(data_dir);
  if (!target.is_empty()) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "the data folder \"{}\" is not empty",
                data_dir)
        .with_hint("A restore overwrites nothing. Move that folder aside, or name a new one.");
  }
  try {
    return copy_backup(backup, listing, target, note_copied);
  } catch (...) {
    target.remove_file(std::string(kCatalogFile));
    for (const auto& [path, digest] : listing.files) {
      target.remove_file(path);
    }
    target.remove_file(std::string(kPartitionsFolder));
    throw;
  }
}

}  // namespace winnow
