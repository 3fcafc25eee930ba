#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "storage/files/descriptor.h"
#include "storage/files/file_store.h"

namespace winnow {

/// A local folder that one backup or one restore is writing. A file gets its name only once it is
/// whole, and none is ever changed in place, so other folders may share them by hard links.
class ClaimedFolder {
 public:
  /// Makes it if need be. Throws 55006 if another has claimed it.
  explicit ClaimedFolder(const std::string& path);
  ClaimedFolder(const ClaimedFolder&) = delete;
  ClaimedFolder& operator=(const ClaimedFolder&) = delete;
  /// Removes a file that was never named.
  ~ClaimedFolder();

  std::string path() const { return root_; }
  FileStore& files() { return *files_; }

  /// But for lost+found, so that the top of a new disk counts as empty.
  bool is_empty();
  /// At any depth, relative to the folder.
  std::vector<std::string> list_files() const;

  void begin_file();
  void append(std::string_view bytes) { writer_->append(bytes); }
  /// Ends the file, and returns the digest of what the disk gives back.
  std::string end_file();
  /// Gives it its name, in place of any file that had it. It is durable after FileStore::sync.
  void name_file(std::string_view path);
  /// The same in one atomic step, which is durable on return.
  void commit_file(std::string_view path);

  /// And its folder, if nothing else is in that.
  void remove_file(const std::string& path);

 private:
  std::filesystem::path root_;
  Descriptor lock_;
  std::unique_ptr<FileStore> files_;
  std::unique_ptr<FileWriter> writer_;
};

}  // namespace winnow
