#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/digest.h"
#include "storage/files/file_store.h"

namespace winnow {

/// Reads a file from start to end, a piece at a time, and takes its digest on the way.
class DigestingReader {
 public:
  DigestingReader(FileStore& files, std::string path);

  const std::string& path() const { return path_; }
  bool is_done() const { return offset_ == size_; }

  /// Valid until the next call. Empty at the end.
  std::string_view next();
  /// Reads whatever is left.
  std::string digest();

 private:
  FileStore& files_;
  std::string path_;
  uint64_t size_;
  uint64_t offset_ = 0;
  std::string piece_;
  Digest digest_;
};

}  // namespace winnow
