#include "storage/backup/backup_source.h"

namespace winnow {

BackupSource::BackupSource(Checkpoint checkpoint, FileStore& files, BackupListing offer)
    : checkpoint_(std::move(checkpoint)),
      files_(files),
      offered_(std::move(offer.files)),
      listing_{checkpoint_.catalog.database_id,
               checkpoint_.snapshot->commit_number,
               checkpoint_.catalog.run_of(checkpoint_.snapshot->commit_number),
               checkpoint_.time,
               {}} {
  listing_.require_successor_of(offer, checkpoint_.catalog.run_of(offer.commit_number));
}

bool BackupSource::advance(BackupSink& sink) {
  if (next_path_ == checkpoint_.paths.size()) {
    send_catalog_and_listing(sink);
    return false;
  }

  const std::string& path = checkpoint_.paths[next_path_];
  const auto offered = offered_.find(path);
  const bool sends = offered == offered_.end();
  if (!reader_) {
    reader_.emplace(files_, path);
    if (sends) {
      sink.begin_file(path);
    }
  }
  if (const std::string_view piece = reader_->next(); sends) {
    sink.append(piece);
  }

  if (reader_->is_done()) {
    std::string digest = reader_->digest();
    reader_.reset();
    if (sends || offered->second == digest) {
      listing_.files.emplace(path, std::move(digest));
      ++next_path_;
    } else {
      offered_.erase(offered);
    }
  }
  return true;
}

void BackupSource::send_catalog_and_listing(BackupSink& sink) {
  const std::string& catalog = checkpoint_.catalog.sqlite_file;
  const std::string digest = Digest().add(catalog).hex();
  const std::string path = catalog_path_for(digest);
  if (const auto offered = offered_.find(path);
      offered == offered_.end() || offered->second != digest) {
    sink.begin_file(path);
    sink.append(catalog);
  }
  listing_.files.emplace(path, digest);

  sink.begin_file(kListingFile);
  sink.append(listing_.encode());
}

}  // namespace winnow
