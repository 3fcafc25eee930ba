#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "storage/files/descriptor.h"

namespace winnow {

/// Keeps files under a folder open for reading. Thread-safe.
///
/// As in PartitionCache, the oldest goes first unless it has been used since its last turn, so a
/// hit touches only its own entry. A look-up in a large table reads from dozens of files.
class OpenFiles {
 public:
  /// It keeps at most `most`, and leaves half of the process's descriptors to others.
  OpenFiles(std::filesystem::path root, size_t most);

  /// A file that is pushed out while it is being read closes when that read ends.
  std::shared_ptr<const Descriptor> open(const std::string& path);
  /// The space of a removed file is not freed while it is open.
  void close_under(std::string_view prefix);

 private:
  struct Entry {
    std::shared_ptr<const Descriptor> descriptor;
    bool was_used = false;
  };

  void take_turn();

  const std::filesystem::path root_;
  const size_t most_;
  std::mutex mutex_;
  // Both guarded by mutex_, and with the same paths.
  absl::flat_hash_map<std::string, Entry> entries_;
  std::deque<std::string> queue_;
};

}  // namespace winnow
