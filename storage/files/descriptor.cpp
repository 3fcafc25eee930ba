#include "storage/files/descriptor.h"

#include <cerrno>
#include <random>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>

namespace winnow {
namespace {

/// Repeats a system call that a signal interrupted, and throws if it fails.
template <typename Call>
auto call_system(std::string_view action, const std::filesystem::path& path, Call call) {
  while (true) {
    if (const auto result = call(); result >= 0) {
      return result;
    }
    if (errno != EINTR) {
      throw file_error(action, path, {errno, std::generic_category()});
    }
  }
}

}  // namespace

Descriptor::Descriptor(std::filesystem::path path, int flags, unsigned permissions)
    : path_(std::move(path)), number_(call_system("open", path_, [&] {
        return ::open(path_.c_str(), flags | O_CLOEXEC, permissions);
      })) {}

Descriptor::~Descriptor() {
  ::close(number_);
}

void Descriptor::read(uint64_t offset, std::span<char> into) const {
  while (!into.empty()) {
    const ssize_t count = call_system("read", path_, [&] {
      return ::pread(number_, into.data(), into.size(), static_cast<off_t>(offset));
    });
    if (count == 0) {
      throw Error(sqlstate::kDataCorrupted, "file \"{}\" is damaged: it ends before byte {}",
                  path_.string(), offset + into.size());
    }
    offset += count;
    into = into.subspan(count);
  }
}

// Any failure is left for read to meet and report.
bool Descriptor::try_read(uint64_t offset, std::span<char> into) const {
  const iovec buffer{into.data(), into.size()};
  if (::preadv2(number_, &buffer, 1, static_cast<off_t>(offset), RWF_NOWAIT) == std::ssize(into)) {
    return true;
  }
  ::posix_fadvise(number_, static_cast<off_t>(offset), std::ssize(into), POSIX_FADV_WILLNEED);
  return false;
}

void Descriptor::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        call_system("write", path_, [&] { return ::write(number_, bytes.data(), bytes.size()); }));
  }
}

void Descriptor::write(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = call_system("write", path_, [&] {
      return ::pwrite(number_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    });
    offset += count;
    bytes.remove_prefix(count);
  }
}

void Descriptor::clear(uint64_t offset, size_t bytes) const {
  if (::fallocate(number_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
                  static_cast<off_t>(bytes)) != 0) {
    write(offset, std::string(bytes, '\0'));
  }
}

void Descriptor::allocate(uint64_t bytes) const {
  call_system("write", path_, [&] {
    errno = ::posix_fallocate(number_, 0, static_cast<off_t>(bytes));
    return errno == 0 ? 0 : -1;
  });
}

void Descriptor::sync() const {
  call_system("sync", path_, [&] { return ::fsync(number_); });
}

bool Descriptor::try_lock() const {
  bool taken = false;
  call_system("lock", path_, [&] {
    taken = ::flock(number_, LOCK_EX | LOCK_NB) == 0;
    return taken || errno == EWOULDBLOCK ? 0 : -1;
  });
  return taken;
}

std::unique_ptr<Descriptor> open_nameless(const std::filesystem::path& folder) {
  std::random_device random;
  const std::filesystem::path path =
      folder / fmt::format("scratch-{:08x}{:08x}", random(), random());
  auto file = std::make_unique<Descriptor>(path, O_RDWR | O_CREAT | O_EXCL, 0600);
  if (std::error_code cause; !std::filesystem::remove(path, cause)) {
    throw file_error("remove", path, cause);
  }
  return file;
}

std::filesystem::path make_folder(const std::filesystem::path& path) {
  if (std::error_code cause; std::filesystem::create_directories(path, cause)) {
    Descriptor(path / "..", O_RDONLY | O_DIRECTORY).sync();
  } else if (cause) {
    throw file_error("create the folder", path, cause);
  }
  return path;
}

Error file_error(std::string_view action, const std::filesystem::path& path,
                 std::error_code cause) {
  SqlState state = sqlstate::kIoError;
  if (cause.value() == ENOSPC || cause.value() == EDQUOT) {
    state = sqlstate::kDiskFull;
  } else if (cause.value() == ENOENT) {
    state = sqlstate::kUndefinedFile;
  }
  return Error(state, "could not {} \"{}\": {}", action, path.string(), cause.message());
}

}  // namespace winnow
