#include "storage/backup/claimed_folder.h"

#include <algorithm>

#include <fcntl.h>

#include "storage/backup/digesting_reader.h"
#include "storage/files/local_file_store.h"

namespace winnow {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUnnamedFile = "incoming.winnow";
constexpr std::string_view kLostAndFound = "lost+found";

}  // namespace

ClaimedFolder::ClaimedFolder(const std::string& path)
    : root_(make_folder(path)),
      lock_(root_, O_RDONLY | O_DIRECTORY),
      // An open file would be read in place of the one that has taken its name.
      files_(open_local_file_store(path, /*max_open_files=*/0)) {
  if (!lock_.try_lock()) {
    throw Error(sqlstate::kObjectInUse, "another backup or restore is writing \"{}\"", path);
  }
}

ClaimedFolder::~ClaimedFolder() {
  std::error_code ignored;
  fs::remove(root_ / kUnnamedFile, ignored);
}

bool ClaimedFolder::is_empty() {
  return std::ranges::all_of(files_->list(""), [](const std::string& name) {
    return name == kLostAndFound || name == kUnnamedFile;
  });
}

std::vector<std::string> ClaimedFolder::list_files() const {
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(root_, fs::directory_options::skip_permission_denied)) {
    if (!entry.is_directory()) {
      paths.push_back(entry.path().lexically_relative(root_));
    }
  }
  return paths;
}

void ClaimedFolder::begin_file() {
  files_->remove(kUnnamedFile);
  writer_ = files_->create(kUnnamedFile);
}

std::string ClaimedFolder::end_file() {
  writer_->finish();
  return DigestingReader(*files_, kUnnamedFile).digest();
}

void ClaimedFolder::name_file(std::string_view path) {
  const fs::path target = root_ / path;
  std::error_code cause;
  fs::create_directories(target.parent_path(), cause);
  if (!cause) {
    fs::rename(root_ / kUnnamedFile, target, cause);
  }
  if (cause) {
    throw file_error("write", target, cause);
  }
}

void ClaimedFolder::commit_file(std::string_view path) {
  Descriptor(root_ / kUnnamedFile, O_RDONLY).sync();
  name_file(path);
  lock_.sync();
}

void ClaimedFolder::remove_file(const std::string& path) {
  files_->remove(path);
  if (const fs::path folder = fs::path(path).parent_path(); !folder.empty()) {
    std::error_code not_empty;
    fs::remove(root_ / folder, not_empty);
  }
}

}  // namespace winnow
