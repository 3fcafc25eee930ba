#include "storage/backup/digesting_reader.h"

#include <algorithm>

namespace winnow {
namespace {

constexpr uint64_t kDigestedPieceBytes = uint64_t{256} << 10;

}  // namespace

DigestingReader::DigestingReader(FileStore& files, std::string path)
    : files_(files), path_(std::move(path)), size_(files.size(path_)) {}

std::string_view DigestingReader::next() {
  piece_.resize(std::min(kDigestedPieceBytes, size_ - offset_));
  const ReadRequest request{&path_, offset_, piece_};
  files_.read({&request, 1});
  offset_ += piece_.size();
  digest_.add(piece_);
  return piece_;
}

std::string DigestingReader::digest() {
  while (!is_done()) {
    next();
  }
  return digest_.hex();
}

}  // namespace winnow
