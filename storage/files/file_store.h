#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace winnow {

/// A new file. It is whole after finish, and durable only after FileStore::sync.
class FileWriter {
 public:
  virtual ~FileWriter() = default;

  virtual void append(std::string_view bytes) = 0;
  virtual void finish() = 0;
};

struct ReadRequest {
  const std::string* path;
  uint64_t offset;
  std::span<char> into;
};

struct RemoteCounters {
  uint64_t requests = 0;
  uint64_t retries = 0;  ///< Among those.
  uint64_t received_bytes = 0;
  uint64_t sent_bytes = 0;
  uint64_t cached_bytes = 0;  ///< At this moment.
};

/// Files that are written once and never changed, under relative paths that are never reused.
/// Thread-safe. Every error names its file. One that is missing is 58P01, and a store that cannot
/// be reached is 57P03.
class FileStore {
 public:
  virtual ~FileStore() = default;

  /// Makes the folders on the way too.
  virtual std::unique_ptr<FileWriter> create(const std::string& path) = 0;
  /// Makes these files durable, with the folder entries that lead to them.
  virtual void sync(std::span<const std::string> paths) = 0;

  /// Fills every request, in any order or side by side. A file that ends too soon is XX001.
  virtual void read(std::span<const ReadRequest> requests) = 0;
  virtual uint64_t size(const std::string& path) = 0;
  virtual std::string read_whole(const std::string& path);
  /// Drops whatever copies it keeps of the files in a folder.
  virtual void forget(const std::string& /*folder*/) noexcept {}
  /// Nothing, unless it is across a network.
  virtual std::optional<RemoteCounters> counters() const { return std::nullopt; }

  /// The names directly in `folder`: none if it does not exist.
  virtual std::vector<std::string> list(const std::string& folder) = 0;
  /// Removes a file, or a folder with all that is in it. It is no error if there is none.
  virtual void remove(const std::string& path) = 0;

  /// Sets this much room aside, or throws 53100. Freeing room takes a commit, and that takes room.
  virtual void keep_spare_room(uint64_t bytes) = 0;
  /// Gives up a little of it. Returns false if none is left.
  virtual bool use_spare_room() = 0;
};

/// Appends `request`, or extends the last one if it continues that in the file and in memory.
void add_request(const ReadRequest& request, std::vector<ReadRequest>& requests);

/// Calls `write`, and again with some of the spare room each time that it finds the disk full.
template <typename Write>
auto with_spare_room(FileStore& files, Write write) {
  while (true) {
    try {
      return write();
    } catch (const Error& error) {
      if (error.state() != sqlstate::kDiskFull || !files.use_spare_room()) {
        throw;
      }
    }
  }
}

}  // namespace winnow
