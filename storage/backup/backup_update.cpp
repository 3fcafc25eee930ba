#include "storage/backup/backup_update.h"

#include <utility>

#include "storage/backup/backup_check.h"
#include "storage/backup/digesting_reader.h"

namespace winnow {

BackupUpdate::BackupUpdate(const std::string& folder) : folder_(folder) {
  if (is_backup(folder)) {
    earlier_ = BackupListing::read(folder);
  } else if (!folder_.is_empty()) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "\"{}\" is neither empty nor a backup",
                folder)
        .with_hint("Name a new folder, or that of an earlier backup.");
  }
  for (const std::string& path : folder_.list_files()) {
    try {
      if (is_backup_path(path)) {
        on_disk_[path] = DigestingReader(folder_.files(), path).digest();
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is copied again.
    }
  }
}

BackupListing BackupUpdate::offer() const {
  BackupListing offer = earlier_;
  offer.files = on_disk_;
  return offer;
}

void BackupUpdate::begin_file(std::string_view path) {
  end_file();
  // It tells the next attempt that the files here are its own.
  if (!is_backup(folder_.path())) {
    write_listing(earlier_);
  }
  if (is_backup_path(path)) {
    folder_.begin_file();
  } else if (path != kListingFile) {
    throw Error(sqlstate::kProtocolViolation, "the server sent {}, which no backup has",
                quote_for_message(path));
  }
  path_ = path;
}

void BackupUpdate::append(std::string_view bytes) {
  if (path_.empty()) {
    throw Error(sqlstate::kProtocolViolation, "the server sent bytes of no file");
  }
  if (path_ == kListingFile) {
    listing_text_ += bytes;
  } else {
    folder_.append(bytes);
    outcome_.copied_bytes += bytes.size();
  }
}

void BackupUpdate::end_file() {
  if (path_.empty() || path_ == kListingFile) {
    return;
  }
  const std::string digest = folder_.end_file();
  require_same_as_earlier(path_, digest);
  if (earlier_.files.contains(path_)) {
    outcome_.repaired.push_back(path_);
  }
  folder_.name_file(path_);
  on_disk_[std::exchange(path_, "")] = digest;
  ++outcome_.copied_files;
}

void BackupUpdate::require_same_as_earlier(const std::string& path,
                                           const std::string& digest) const {
  if (earlier_.files.contains(path) && earlier_.files.at(path) != digest) {
    throw Error(sqlstate::kDataCorrupted, "the server's file \"{}\" is not the one in the backup",
                path)
        .with_hint(
            "The backup is unchanged. If `winnow check` finds that file damaged in the data "
            "folder, copy it back from the backup.");
  }
}

BackupOutcome BackupUpdate::commit() {
  const BackupListing& listing = outcome_.listing = BackupListing::decode(listing_text_);
  // Only the server has the history at hand, and it has compared the runs.
  listing.require_successor_of(earlier_, earlier_.run);
  verify();

  std::vector<std::string> unsynced = outcome_.repaired;
  for (const auto& [path, digest] : listing.files) {
    if (!earlier_.files.contains(path)) {
      unsynced.push_back(path);
    }
  }
  folder_.files().sync(unsynced);
  write_listing(listing);

  for (const std::string& path : folder_.list_files()) {
    if (is_backup_path(path) && !listing.files.contains(path)) {
      folder_.remove_file(path);
    }
  }
  return std::move(outcome_);
}

void BackupUpdate::verify() {
  for (const auto& [path, digest] : outcome_.listing.files) {
    require_same_as_earlier(path, digest);
    if (!on_disk_.contains(path) || on_disk_.at(path) != digest) {
      throw Error(sqlstate::kDataCorrupted, "file \"{}\" did not arrive as the server sent it",
                  path)
          .with_hint("The backup is unchanged. Try again.");
    }
  }
  outcome_.contents = verify_backup_contents(folder_.path(), outcome_.listing, earlier_.files);
  if (!outcome_.contents.faults.empty()) {
    throw Error(sqlstate::kDataCorrupted, "the server's data is damaged: {}",
                outcome_.contents.faults.front())
        .with_hint("The backup is unchanged. Run `winnow check` on the data folder.");
  }
}

void BackupUpdate::write_listing(const BackupListing& listing) {
  folder_.begin_file();
  folder_.append(listing.encode());
  folder_.end_file();
  folder_.commit_file(kListingFile);
}

}  // namespace winnow
