#include "server/cli/backup_commands.h"

#include <fmt/core.h>

#include "core/time/timestamp.h"
#include "server/cli/progress_bar.h"
#include "server/http/backup_exchange.h"
#include "server/http/file_frames.h"
#include "server/log.h"
#include "server/printable.h"
#include "storage/backup/backup_check.h"
#include "storage/backup/backup_update.h"
#include "storage/backup/restore.h"
#include "storage/cluster/migration.h"
#include "storage/s3/s3_file_store.h"

namespace winnow {
namespace {

void pull_files(const ServerAddress& server, BackupUpdate& update) {
  HttpPost request(server, "/backup", "text/plain");
  request.send("", update.offer().encode());

  ProgressBar progress(std::nullopt);
  http::FileFrameReader frames;
  bool has_failed = false;  // HttpPost finds the error, and throws it.
  request.finish([&](std::string_view piece) {
    progress.advance(piece.size());
    while (const std::optional<http::FileFrame> frame = frames.next(piece)) {
      const bool is_name = frame->kind == http::FileFrame::Kind::kName;
      has_failed |= is_name && frame->bytes == http::kBackupErrorFile;
      if (!has_failed) {
        is_name ? update.begin_file(frame->bytes) : update.append(frame->bytes);
      }
    }
  });
  frames.finish();
}

std::string describe_contents(const VerificationReport& contents) {
  return fmt::format("tables {}, partitions {}, rows {}, bytes {}", contents.tables,
                     contents.partitions, contents.rows, contents.bytes);
}

}  // namespace

void run_backup(const ServerAddress& server, const std::string& folder) {
  // The error has all that opening a damaged file would log.
  set_log_level("off");
  BackupUpdate update(folder);
  pull_files(server, update);
  const BackupOutcome outcome = update.commit();

  for (const std::string& path : outcome.repaired) {
    fmt::print(stderr, "warning: {} was damaged or missing in the backup, and was copied again\n",
               path);
  }
  fmt::print("Backed up the database of {} to {}: {}\n", time_of(outcome.listing),
             printable(folder), describe_contents(outcome.contents));
  fmt::print("Copied {} of {} files, {} bytes, and verified them\n", outcome.copied_files,
             outcome.listing.files.size(), outcome.copied_bytes);
  if (outcome.contents.deleted_rows > 0) {
    fmt::print(stderr, "note: the backup holds deleted rows that VACUUM has yet to erase: {}\n",
               outcome.contents.deleted_rows);
  }
}

void run_restore(const std::string& backup, const std::string& data_dir) {
  set_log_level("off");
  const BackupListing listing = read_whole_backup(backup);
  VerificationReport contents;
  {
    ProgressBar progress(std::nullopt);
    contents =
        restore_backup(backup, listing, data_dir, [&](uint64_t bytes) { progress.advance(bytes); });
  }

  fmt::print("Restored the backup of {} to {}: {}\n", time_of(listing), printable(data_dir),
             describe_contents(contents));
  std::fflush(stdout);
  fmt::print(stderr,
             "warning: rows that were deleted after {} are back. Every later erasure must be "
             "repeated, with DELETE and VACUUM.\n",
             time_of(listing));
}

void run_migrate(const std::string& data_dir, const Settings& settings) {
  set_log_level("off");
  MigrationOutcome outcome;
  {
    ProgressBar progress(std::nullopt);
    outcome = migrate(data_dir, settings, [&](uint64_t bytes) { progress.advance(bytes); });
  }

  const std::string bucket = name_of_bucket(settings.s3);
  if (outcome.was_done_before) {
    fmt::print("{} has been migrated to {} already\n", printable(data_dir), bucket);
  } else {
    fmt::print("Migrated {} to {}: {}\n", printable(data_dir), bucket,
               describe_contents(outcome.contents));
    fmt::print("Copied {} of {} files, {} bytes, and verified them all\n", outcome.copied_files,
               outcome.files, outcome.copied_bytes);
  }
  std::fflush(stdout);
  fmt::print(stderr,
             "note: the folder keeps its rows, and the cluster's erasures will not reach "
             "them. Remove it once the cluster serves.\n");
}

std::string time_of(const BackupListing& backup) {
  std::string text;
  format_time(backup.time, kTimestampTz, TimeZone(), text);
  return text;
}

}  // namespace winnow
