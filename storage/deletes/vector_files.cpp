#include "storage/deletes/vector_files.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/numeric/number.h"
#include "storage/encoding/bytes.h"
#include "storage/format/partition_files.h"

namespace winnow {
namespace {

constexpr std::string_view kFolder = "deletes";
constexpr std::string_view kPrefix = "deletes/deletion_vector_";
constexpr std::string_view kSuffix = ".bin";

RowSet read_vector(std::string_view file, const VectorRecord& record, uint64_t partition_rows) {
  delta::FramedRows found = delta::read_frame(file, record.frame.offset);
  require_intact(found.frame == record.frame && found.rows.size() == record.count,
                 "a deletion vector is not the one that the catalog names");
  require_intact(found.rows.count_below(partition_rows) == record.count,
                 "a deletion vector has rows that its partition lacks");
  return std::move(found.rows);
}

}  // namespace

std::string vector_file_path(uint64_t file_id) {
  return fmt::format("{}{:010}{}", kPrefix, file_id, kSuffix);
}

std::optional<uint64_t> parse_vector_file_path(std::string_view path) {
  if (!path.starts_with(kPrefix) || !path.ends_with(kSuffix)) {
    return std::nullopt;
  }
  const std::optional<uint64_t> id =
      try_parse_integer(path.substr(kPrefix.size(), path.size() - kPrefix.size() - kSuffix.size()));
  return id && vector_file_path(*id) == path ? id : std::nullopt;
}

DeletionVectors read_vectors(FileStore& files, const CatalogState& state) {
  std::map<PartitionId, uint64_t> row_counts;
  for (const TablePartition& partition : state.partitions) {
    row_counts[partition.record.id] = partition.record.row_count;
  }
  std::vector<VectorRecord> records = state.vectors;
  std::ranges::sort(records, {}, &VectorRecord::file_id);

  DeletionVectors vectors;
  std::string file;
  uint64_t id_of_file = 0;
  for (const VectorRecord& record : records) {
    const std::string path = vector_file_path(record.file_id);
    const Moment since{record.deleted_in, record.deleted_at};
    try {
      if (id_of_file != record.file_id) {
        file = files.read_whole(path);
        id_of_file = record.file_id;
      }
      vectors[record.partition] = std::make_shared<DeletionVector>(
          reading_file(path,
                       [&] { return read_vector(file, record, row_counts[record.partition]); }),
          since);
    } catch (const Error& error) {
      spdlog::error("{}", error.message());
      vectors[record.partition] = std::make_shared<DeletionVector>(error, record.count, since);
    }
  }
  return vectors;
}

std::vector<VectorRecord> write_vectors(FileStore& files, uint64_t file_id,
                                        const DeletionVectors& vectors) {
  std::string file(1, delta::kVersion);
  std::vector<VectorRecord> records;
  for (const auto& [partition, vector] : vectors) {
    records.push_back({partition, file_id, delta::append_frame(vector->rows(), file),
                       vector->count(), vector->since().time, vector->since().commit_number});
  }

  const std::string path = vector_file_path(file_id);
  try {
    const auto writer = files.create(path);
    writer->append(file);
    writer->finish();
    files.sync({&path, 1});
  } catch (...) {
    files.remove(path);
    throw;
  }
  return records;
}

void remove_vector_file(FileStore& files, const std::string& path) noexcept {
  try {
    files.remove(path);
  } catch (const std::exception& failure) {
    spdlog::warn("{}; the next start will try again", failure.what());
  }
}

void VectorFiles::add(std::span<const VectorRecord> vectors) {
  for (const VectorRecord& vector : vectors) {
    file_of_[vector.partition] = vector.file_id;
    ++vector_counts_[vector.file_id];
  }
}

std::vector<std::string> VectorFiles::retire(std::span<const PartitionId> partitions) {
  std::vector<std::string> unneeded;
  for (const PartitionId partition : partitions) {
    const uint64_t file_id = file_of_.extract(partition).mapped();
    if (--vector_counts_[file_id] == 0) {
      vector_counts_.erase(file_id);
      unneeded.push_back(vector_file_path(file_id));
    }
  }
  return unneeded;
}

std::vector<std::string> VectorFiles::find_orphans(FileStore& files) const {
  std::vector<std::string> orphans;
  for (const std::string& name : files.list(std::string(kFolder))) {
    std::string path = fmt::format("{}/{}", kFolder, name);
    if (const auto id = parse_vector_file_path(path); id && !vector_counts_.contains(*id)) {
      orphans.push_back(std::move(path));
    }
  }
  return orphans;
}

RetiredVectorFiles::~RetiredVectorFiles() {
  for (const std::string& path : paths_) {
    remove_vector_file(files_, path);
  }
}

}  // namespace winnow
