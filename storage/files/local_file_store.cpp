#include "storage/files/local_file_store.h"

#include <mutex>
#include <set>
#include <utility>

#include <fcntl.h>

#include "storage/files/descriptor.h"
#include "storage/files/open_files.h"

namespace winnow {
namespace {

namespace fs = std::filesystem;

/// Holds only zeros.
constexpr std::string_view kSpareRoomFile = "spare-room";
/// Enough for a small commit, so that the rest stays out of other writers' reach.
constexpr uint64_t kSpareStepBytes = uint64_t{64} << 10;

/// Calls a std::filesystem function that reports through an error code, and throws if it does.
template <typename Call>
auto checked(std::string_view action, const fs::path& path, Call call) {
  std::error_code cause;
  auto result = call(cause);
  if (cause) {
    throw file_error(action, path, cause);
  }
  return result;
}

class LocalFileWriter final : public FileWriter {
 public:
  explicit LocalFileWriter(const fs::path& path)
      : file_(std::make_unique<Descriptor>(path, O_WRONLY | O_CREAT | O_EXCL)) {}

  void append(std::string_view bytes) override { file_->append(bytes); }
  void finish() override { file_.reset(); }

 private:
  std::unique_ptr<Descriptor> file_;
};

class LocalFileStore final : public FileStore {
 public:
  LocalFileStore(fs::path root, size_t max_open_files)
      : root_(std::move(root)), open_files_(root_, max_open_files) {}

  std::unique_ptr<FileWriter> create(const std::string& path) override {
    const fs::path folder = (root_ / path).parent_path();
    checked("create", folder, [&](auto& cause) { return fs::create_directories(folder, cause); });
    return std::make_unique<LocalFileWriter>(root_ / path);
  }

  void sync(std::span<const std::string> paths) override {
    std::set<fs::path> folders;
    for (fs::path path : paths) {
      Descriptor(root_ / path, O_RDONLY).sync();
      while (!path.empty()) {
        path = path.parent_path();
        folders.insert(path);
      }
    }
    for (const fs::path& folder : folders) {
      Descriptor(root_ / folder, O_RDONLY | O_DIRECTORY).sync();
    }
  }

  // What the page cache lacks is all asked for before any of it is waited for.
  void read(std::span<const ReadRequest> requests) override {
    const std::string* path = nullptr;
    std::shared_ptr<const Descriptor> file;
    const auto file_of = [&](const ReadRequest& request) -> const Descriptor& {
      if (std::exchange(path, request.path) != request.path) {
        file = open_files_.open(*request.path);
      }
      return *file;
    };

    std::vector<const ReadRequest*> awaited;
    for (const ReadRequest& request : requests) {
      if (!file_of(request).try_read(request.offset, request.into)) {
        awaited.push_back(&request);
      }
    }
    for (const ReadRequest* request : awaited) {
      file_of(*request).read(request->offset, request->into);
    }
  }

  uint64_t size(const std::string& path) override {
    const fs::path file = root_ / path;
    return checked("open", file, [&](auto& cause) { return fs::file_size(file, cause); });
  }

  std::vector<std::string> list(const std::string& folder) override {
    const fs::path path = root_ / folder;
    std::vector<std::string> names;
    if (checked("list", path, [&](auto& cause) { return fs::exists(path, cause); })) {
      for (const auto& entry : checked(
               "list", path, [&](auto& cause) { return fs::directory_iterator(path, cause); })) {
        names.push_back(entry.path().filename().string());
      }
    }
    return names;
  }

  void remove(const std::string& path) override {
    open_files_.close_under(path);
    const fs::path target = root_ / path;
    checked("remove", target, [&](auto& cause) { return fs::remove_all(target, cause); });
  }

  void keep_spare_room(uint64_t bytes) override {
    const std::lock_guard lock(spare_mutex_);
    if (spare_bytes_ < bytes) {
      const uint64_t whole_steps = (bytes / kSpareStepBytes + 1) * kSpareStepBytes;
      Descriptor(root_ / kSpareRoomFile, O_WRONLY | O_CREAT).allocate(whole_steps);
      spare_bytes_ = whole_steps;
    }
  }

  bool use_spare_room() override {
    const std::lock_guard lock(spare_mutex_);
    spare_bytes_ = 0;
    std::error_code cause;
    const uint64_t size = fs::file_size(root_ / kSpareRoomFile, cause);
    if (cause || size == 0) {
      return false;
    }
    fs::resize_file(root_ / kSpareRoomFile, size - std::min(size, kSpareStepBytes), cause);
    return !cause;
  }

 private:
  const fs::path root_;
  OpenFiles open_files_;

  std::mutex spare_mutex_;
  uint64_t spare_bytes_ = 0;  ///< Known to be set aside. Guarded by spare_mutex_.
};

}  // namespace

std::unique_ptr<FileStore> open_local_file_store(const std::string& root, size_t max_open_files) {
  return std::make_unique<LocalFileStore>(root, max_open_files);
}

}  // namespace winnow
