#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "storage/catalog/catalog.h"
#include "storage/deletes/deletion_vector.h"
#include "storage/files/file_store.h"

namespace winnow {

using DeletionVectors = std::map<PartitionId, std::shared_ptr<const DeletionVector>>;

std::string vector_file_path(uint64_t file_id);
std::optional<uint64_t> parse_vector_file_path(std::string_view path);

/// The vectors of a catalog's state. One that is missing or damaged comes back with its fault.
DeletionVectors read_vectors(FileStore& files, const CatalogState& state);
/// Puts them in one new file, which is durable on return, or is not there.
std::vector<VectorRecord> write_vectors(FileStore& files, uint64_t file_id,
                                        const DeletionVectors& vectors);

/// A failure is only logged: the next start finds the file as an orphan.
void remove_vector_file(FileStore& files, const std::string& path) noexcept;

/// Which files the newest commit needs. Snapshots hold their vectors in memory, so the others can
/// go at once, unless a backup is reading them.
class VectorFiles {
 public:
  void add(std::span<const VectorRecord> vectors);
  /// Returns the paths of the files that are no longer needed.
  std::vector<std::string> retire(std::span<const PartitionId> partitions);
  /// The paths of the files that are there, and not needed.
  std::vector<std::string> find_orphans(FileStore& files) const;

 private:
  std::map<PartitionId, uint64_t> file_of_;
  std::map<uint64_t, size_t> vector_counts_;  ///< By file.
};

/// Files that only backups still need. They go when it does.
class RetiredVectorFiles {
 public:
  explicit RetiredVectorFiles(FileStore& files) : files_(files) {}
  RetiredVectorFiles(const RetiredVectorFiles&) = delete;
  RetiredVectorFiles& operator=(const RetiredVectorFiles&) = delete;
  ~RetiredVectorFiles();

  void add(std::string path) { paths_.push_back(std::move(path)); }

 private:
  FileStore& files_;
  std::vector<std::string> paths_;
};

}  // namespace winnow
