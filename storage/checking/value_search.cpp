#include "storage/checking/value_search.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "core/text_form.h"
#include "storage/backup/listing.h"
#include "storage/checking/value_matcher.h"
#include "storage/checking/verification.h"
#include "storage/deletes/vector_files.h"
#include "storage/encoding/bytes.h"
#include "storage/files/local_file_store.h"
#include "storage/partition/live_row_reader.h"

namespace winnow {
namespace {

namespace fs = std::filesystem;

/// A server may be writing or removing a partition. Its rows are then in one that the next look
/// finds.
constexpr int kMostLooks = 5;
constexpr std::chrono::milliseconds kBetweenLooks{50};

constexpr size_t kPieceBytes = size_t{1} << 20;

/// The text itself and, for a time, the integer that the catalog would hold.
std::vector<std::string> raw_forms_of(std::string_view value) {
  std::vector<std::string> forms = {std::string(value)};
  try {
    const int64_t time = parse_value(value, kTimestampTz, TimeZone()).as<int64_t>();
    put_fixed(__builtin_bswap64(time), forms.emplace_back());
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is no time.
  }
  return forms;
}

class Search {
 public:
  Search(FileStore& files, Catalog& catalog, std::string_view value)
      : value_(value),
        raw_forms_(raw_forms_of(value)),
        files_(files),
        store_(files, settings_for_checking()) {
    if (value.empty()) {
      throw Error(sqlstate::kInvalidParameterValue, "the value to find is empty");
    }
    store_.checks_values = true;
    state_ = catalog.load(catalog.last_commit_number());
    vectors_ = read_vectors(files_, state_);
  }

  /// `root` is the files' folder, if they have one, and is searched for other files too.
  SearchReport run(const std::optional<fs::path>& root) {
    for (int look = 0; look < kMostLooks; ++look) {
      report_.unreadable.clear();
      search_partitions();
      if (report_.unreadable.empty()) {
        break;
      }
      std::this_thread::sleep_for(kBetweenLooks);
    }
    if (root) {
      root_ = *root;
      search_other_files({});
    }
    return std::move(report_);
  }

 private:
  void search_partitions() {
    for (const PartitionId id : find_orphans(files_, decoded_)) {
      try {
        std::ranges::move(search_partition(id), std::back_inserter(report_.places));
        decoded_.insert(id);
      } catch (const Error& error) {
        report_.unreadable.push_back(error.message());
      }
    }
  }

  /// An index and a filter hold only hashes, and only of values that the data has.
  std::vector<std::string> search_partition(PartitionId id) {
    const PartitionPaths paths(id);
    const std::string file = files_.read_whole(paths.manifest);
    std::string_view rest = file;
    const Manifest manifest = reading_file(paths.manifest, [&] { return Manifest::decode(rest); });
    PartitionRecord record = record_of(manifest);
    record.id = id;
    const ListedPartition all_rows{std::make_shared<Partition>(store_, record), nullptr};

    std::vector<std::string> places;
    for (const StoredColumn& column : manifest.columns) {
      const ValueMatcher matcher(value_, column.type);
      const RowSet rows = matcher.is_possible() ? find_rows(all_rows, column, matcher) : RowSet();
      if (!rows.empty()) {
        places.push_back(fmt::format("{}: {}: rows {}, of which deleted {}", paths.data,
                                     describe(id, column), rows.size(), count_deleted(id, rows)));
      }
      if (!matcher.find(Vector::constant(column.min, 1)).empty() ||
          !matcher.find(Vector::constant(column.max, 1)).empty()) {
        places.push_back(
            fmt::format("{}: {}: its minimum or maximum", paths.manifest, describe(id, column)));
      }
      if (column.name.find(value_) != std::string::npos) {
        places.push_back(fmt::format("{}: {}: the name that it was written under", paths.manifest,
                                     describe(id, column)));
      }
    }
    return places;
  }

  static RowSet find_rows(const ListedPartition& all_rows, const StoredColumn& column,
                          const ValueMatcher& matcher) {
    const ColumnSchema schema = column.as_schema();
    LiveRowReader reader(all_rows, {&schema, 1});
    RowSet rows;
    uint64_t first = 0;
    while (const std::optional<Batch> batch = reader.next()) {
      for (const uint32_t row : matcher.find(batch->columns.front())) {
        rows.add(first + row);
      }
      first += batch->row_count;
    }
    return rows;
  }

  /// Null if none has the partition.
  const TableSchema* table_of(PartitionId id) const {
    const auto listed = std::ranges::find(
        state_.partitions, id, [](const TablePartition& each) { return each.record.id; });
    const auto table = listed == state_.partitions.end()
                           ? state_.tables.end()
                           : std::ranges::find(state_.tables, listed->table, &TableSchema::id);
    return table == state_.tables.end() ? nullptr : &*table;
  }

  std::string describe(PartitionId id, const StoredColumn& column) const {
    const TableSchema* table = table_of(id);
    if (!table) {
      return fmt::format("no table, column {}", quote_for_message(column.name));
    }
    const std::optional<size_t> position = table->position_of(column.id);
    return fmt::format("table {}, {}column {}", quote_for_message(table->name),
                       position ? "" : "dropped ",
                       quote_for_message(position ? table->columns[*position].name : column.name));
  }

  uint64_t count_deleted(PartitionId id, const RowSet& rows) const {
    const auto vector = vectors_.find(id);
    if (vector == vectors_.end() || vector->second->fault()) {
      return table_of(id) ? 0 : rows.size();
    }
    return rows.size() - rows.without(vector->second->rows()).size();
  }

  void search_other_files(const fs::path& folder) {
    std::error_code cause;
    for (const fs::directory_entry& entry : fs::directory_iterator(root_ / folder, cause)) {
      const fs::path path = folder / entry.path().filename();
      if (entry.is_directory(cause) && !entry.is_symlink(cause)) {
        search_other_files(path);
      } else if (entry.is_regular_file(cause) && !is_accounted_for(path)) {
        search_bytes(path);
      }
    }
    if (cause && cause != std::errc::no_such_file_or_directory) {
      report_.unreadable.push_back(
          fmt::format("could not list \"{}\": {}", folder.string(), cause.message()));
    }
  }

  /// These have been decoded, or hold only numbers of Winnow's own, which could match by chance.
  bool is_accounted_for(const fs::path& path) const {
    if (const auto id = parse_partition_folder(path.parent_path().filename().string());
        id && decoded_.contains(*id)) {
      const PartitionPaths paths(*id);
      return path == paths.data || path == paths.index || path == paths.manifest;
    }
    return path == "last-commit" || path == "catalog.sqlite-shm" || path == kListingFile ||
           parse_vector_file_path(path.string()).has_value();
  }

  static bool is_own_data_file(const fs::path& path) {
    const auto id = parse_partition_folder(path.parent_path().filename().string());
    return id && path == PartitionPaths(*id).data;
  }

  void search_bytes(const fs::path& path) {
    const size_t overlap = std::max(value_.size(), sizeof(int64_t));
    std::ifstream file(root_ / path, std::ios::binary);
    std::string piece(kPieceBytes, '\0');
    std::string bytes;
    while (file.read(piece.data(), kPieceBytes).gcount() > 0) {
      if (bytes.empty() && piece.starts_with(kDataFile.magic) && !is_own_data_file(path)) {
        report_.unreadable.push_back(fmt::format(
            "\"{}\" holds encoded rows and is no partition of this folder: check the folder that "
            "it belongs to, or remove it",
            path.string()));
      }
      bytes.erase(0, bytes.size() - std::min(bytes.size(), overlap))
          .append(piece, 0, file.gcount());
      if (std::ranges::any_of(raw_forms_, [&](const std::string& form) {
            return bytes.find(form) != std::string::npos;
          })) {
        report_.places.push_back(fmt::format("{}: among its bytes", path.string()));
        return;
      }
    }
    if (!file.eof() && fs::exists(root_ / path)) {
      report_.unreadable.push_back(fmt::format("could not read \"{}\"", path.string()));
    }
  }

  fs::path root_;
  std::string_view value_;
  std::vector<std::string> raw_forms_;
  FileStore& files_;
  PartitionStore store_;
  CatalogState state_;
  DeletionVectors vectors_;

  std::set<PartitionId> decoded_;
  SearchReport report_;
};

}  // namespace

SearchReport search_data_folder(const std::string& data_dir, Catalog& catalog,
                                std::string_view value) {
  const auto files = open_local_file_store(data_dir, Settings().storage.max_open_files);
  return Search(*files, catalog, value).run(data_dir);
}

SearchReport search_partitions(FileStore& files, Catalog& catalog, std::string_view value) {
  return Search(files, catalog, value).run(std::nullopt);
}

}  // namespace winnow
