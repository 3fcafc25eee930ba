#pragma once

#include <optional>
#include <string_view>

#include "storage/backup/checkpoint.h"
#include "storage/backup/digesting_reader.h"
#include "storage/backup/listing.h"

namespace winnow {

/// Takes files one after another. The last is the listing.
class BackupSink {
 public:
  virtual ~BackupSink() = default;

  virtual void begin_file(std::string_view path) = 0;
  virtual void append(std::string_view bytes) = 0;
};

/// The server's side of a backup: it sends the files of a checkpoint that the other side lacks.
///
/// A name does not prove a file's content: either disk may have decayed, and an interrupted backup
/// may have left files of another database. So a file that the other side has is read all the same,
/// and compared by digest.
class BackupSource {
 public:
  /// `offer` is the earlier backup, with the files that its folder really has. Throws 55000 if the
  /// checkpoint may not take its place.
  BackupSource(Checkpoint checkpoint, FileStore& files, BackupListing offer);

  /// Reads one piece, which it may or may not send. Returns false once it has sent the listing.
  bool advance(BackupSink& sink);

 private:
  void send_catalog_and_listing(BackupSink& sink);

  Checkpoint checkpoint_;
  FileStore& files_;
  FileDigests offered_;  ///< Less those that have proved to differ.
  BackupListing listing_;
  size_t next_path_ = 0;
  std::optional<DigestingReader> reader_;
};

}  // namespace winnow
