#include "storage/backup/backup_check.h"

#include <algorithm>

#include "storage/backup/checkpoint.h"
#include "storage/backup/digesting_reader.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/files/local_file_store.h"
#include "storage/format/partition_files.h"

namespace winnow {

BackupListing read_whole_backup(const std::string& folder) {
  if (!is_backup(folder)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "\"{}\" is not a backup: it has no file {}", folder, kListingFile)
        .with_hint("Name a folder that `winnow backup` has written.");
  }
  BackupListing listing = BackupListing::read(folder);
  if (!listing.is_whole()) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "the backup in \"{}\" was never finished",
                folder)
        .with_hint("Run `winnow backup` on it again, which goes on where it stopped.");
  }
  return listing;
}

VerificationReport verify_backup(const std::string& folder, const BackupListing& listing) {
  const auto files = open_local_file_store(folder, 1);
  const std::string& catalog = listing.catalog_path();
  require_listed_digest(listing, catalog, DigestingReader(*files, catalog).digest());

  VerificationReport report = verify_backup_contents(folder, listing, {});
  for (const auto& [path, digest] : listing.files) {
    try {
      require_listed_digest(listing, path, DigestingReader(*files, path).digest());
    } catch (const Error& error) {
      if (std::ranges::none_of(report.faults, [&](const std::string& fault) {
            return fault.find(path) != std::string::npos;
          })) {
        report.faults.push_back(error.message());
      }
    }
  }
  return report;
}

VerificationReport verify_backup_contents(const std::string& folder, const BackupListing& listing,
                                          const FileDigests& verified_before) {
  const std::unique_ptr<Catalog> catalog = open_catalog_copy(folder, listing.catalog_path());
  const auto files = open_local_file_store(folder, Settings().storage.max_open_files);
  VerificationReport report = verify_database(*catalog, *files, [&](PartitionId partition) {
    return verified_before.contains(PartitionPaths(partition).manifest);
  });

  for (const std::string& path : files_of(catalog->load(catalog->last_commit_number()))) {
    if (!listing.files.contains(path)) {
      report.faults.push_back(fmt::format("the backup does not list file \"{}\"", path));
    }
  }
  return report;
}

void require_listed_digest(const BackupListing& listing, const std::string& path,
                           const std::string& digest) {
  if (listing.files.at(path) != digest) {
    throw Error(sqlstate::kDataCorrupted,
                "file \"{}\" is damaged: it is not as it was when it was backed up", path);
  }
}

}  // namespace winnow
