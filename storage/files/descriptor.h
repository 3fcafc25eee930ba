#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "core/error.h"

namespace winnow {

/// An open file or folder. Every error names it.
class Descriptor {
 public:
  /// `flags` and `permissions` are those of open(2).
  Descriptor(std::filesystem::path path, int flags, unsigned permissions = 0666);
  ~Descriptor();

  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  /// Fills `into`. Any number of threads may read at once.
  void read(uint64_t offset, std::span<char> into) const;
  /// The same if it need not wait for the disk. Otherwise it starts the disk on those bytes, and
  /// returns false.
  bool try_read(uint64_t offset, std::span<char> into) const;
  void append(std::string_view bytes) const;
  /// Any number of threads may write at once.
  void write(uint64_t offset, std::string_view bytes) const;
  /// Makes those bytes zeros, and frees their room if the file system can.
  void clear(uint64_t offset, size_t bytes) const;
  /// Makes the file at least this long, with room on the disk for all of it.
  void allocate(uint64_t bytes) const;
  void sync() const;
  /// Takes a lock that lasts until the descriptor closes or the process dies, unless another has
  /// it.
  bool try_lock() const;

 private:
  std::filesystem::path path_;
  int number_;
};

/// A file in `folder`, to append to and read back. It has no name, so it goes when it is closed or
/// the process dies.
std::unique_ptr<Descriptor> open_nameless(const std::filesystem::path& folder);

/// Makes it, durably, unless it is there. Returns `path`.
std::filesystem::path make_folder(const std::filesystem::path& path);

/// "could not `action` "`path`": the cause", under the SQLSTATE that fits the cause.
Error file_error(std::string_view action, const std::filesystem::path& path, std::error_code cause);

}  // namespace winnow
