#include "server/cli/storage_commands.h"

#include <filesystem>

#include <fmt/format.h>

#include "core/text_form.h"
#include "server/cli/backup_commands.h"
#include "server/json.h"
#include "server/log.h"
#include "server/printable.h"
#include "storage/backup/backup_check.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/checking/value_search.h"
#include "storage/checking/verification.h"
#include "storage/cluster/pairing.h"
#include "storage/deletes/delta_format.h"
#include "storage/encoding/bytes.h"
#include "storage/files/local_file_store.h"
#include "storage/partition/partition.h"
#include "storage/s3/s3_file_store.h"

namespace winnow {
namespace {

std::string json_string(std::string_view text) {
  std::string quoted;
  append_json_string(text, quoted);
  return quoted;
}

std::string json_bound(const Value& bound) {
  return bound.is_null() ? "null" : json_string(format_value(bound, TimeZone()));
}

std::string describe_keys(const StoredKeys& keys) {
  std::string filter = "null";
  if (keys.filter) {
    const FilterShape& shape = keys.filter->shape;
    filter = fmt::format(
        R"({{"bytes": {}, "hash_funcs": {}, "expected_false_rate": {:.6g}, "capped": {}}})",
        shape.bytes, shape.hash_funcs, shape.expected_false_rate, shape.capped);
  }
  return fmt::format(
      R"({{"kind": "{}", "distinct_values": {}, "index_pages": {}, "index_bytes": {}, "filter": {}}})",
      name_of(keys.kind), keys.key_count, keys.page_count(),
      keys.page_offsets.back() - keys.page_offsets.front(), filter);
}

std::string describe_column(const Manifest& manifest, const StoredColumn& column) {
  std::vector<std::string> keys;
  for (const StoredKeys& stored : manifest.keys) {
    if (stored.column == column.id) {
      keys.push_back(describe_keys(stored));
    }
  }
  return fmt::format(
      R"(    {{"id": {}, "name": {}, "type": "{}", "nulls": {}, "distinct_values": {},
     "min": {}, "max": {},
     "dictionary_size": {}, "data_bytes": {},
     "keys": [{}]}})",
      column.id, json_string(column.name), column.type.name(), column.null_count,
      column.distinct_count, json_bound(column.min), json_bound(column.max), column.dictionary_size,
      column.offsets.back() - column.offsets.front(), fmt::join(keys, ", "));
}

std::string describe_partition(const Manifest& manifest) {
  std::vector<std::string> columns;
  columns.reserve(manifest.columns.size());
  for (const StoredColumn& column : manifest.columns) {
    columns.push_back(describe_column(manifest, column));
  }
  const PartitionRecord record = record_of(manifest);
  const StoredColumn* time = manifest.find_column(manifest.time_column.value_or(0));
  return fmt::format(R"({{
  "partition_id": {}, "format_version": {}, "hash_function": "{}",
  "row_count": {}, "block_rows": {}, "blocks": {}, "time_column": {},
  "manifest_bytes": {}, "index_bytes": {}, "data_bytes": {},
  "columns": [
{}
  ]
}})",
                     record.id, record.format_version, kKeyHashName, record.row_count,
                     manifest.block_rows, manifest.block_count(),
                     time ? json_string(time->name) : "null", record.manifest_bytes,
                     record.index_bytes, record.data_bytes, fmt::join(columns, ",\n"));
}

std::string describe_rows(const RowSet& rows) {
  const uint64_t count = rows.size();
  return fmt::format(R"("cardinality": {}, "min": {}, "max": {})", count,
                     count == 0 ? "null" : std::to_string(rows.at_rank(0)),
                     count == 0 ? "null" : std::to_string(rows.at_rank(count - 1)));
}

/// A 64-bit Roaring bitmap with no frame around it starts with a count of buckets, which is zero
/// where Delta's file has a magic number.
bool is_bare_bitmap(std::string_view file) {
  return file.size() >= sizeof(uint64_t) && ByteReader(file).fixed<uint64_t>() <= UINT32_MAX;
}

std::vector<std::string> describe_each_vector(std::string_view file) {
  if (is_bare_bitmap(file)) {
    std::string_view rest = file;
    const RowSet rows = RowSet::decode(rest);
    require_intact(rest.empty(), "something follows its bitmap");
    return {fmt::format(R"(  {{"offset": 0, "size": {}, {}}})", file.size(), describe_rows(rows))};
  }
  std::vector<std::string> vectors;
  for (const auto& [frame, rows] : delta::read_frames(file)) {
    vectors.push_back(fmt::format(R"(  {{"offset": {}, "size": {}, "crc32": "{:08x}", {}}})",
                                  frame.offset, frame.payload_bytes, frame.checksum,
                                  describe_rows(rows)));
  }
  return vectors;
}

std::string describe_vectors(const std::string& path) {
  const std::string file = open_local_file_store("", 1)->read_whole(path);
  const auto vectors = reading_file(path, [&] { return describe_each_vector(file); });
  return fmt::format("{{\"vectors\": [\n{}\n]}}", fmt::join(vectors, ",\n"));
}

/// Returns whether it is sound. `sweeper` is what would remove an orphan.
bool report_verification(const VerificationReport& report, std::string_view sweeper) {
  for (const std::string& fault : report.faults) {
    fmt::print("DAMAGE: {}\n", printable(fault));
  }
  for (const std::string& orphan : report.orphans) {
    fmt::print("note: no table has {}; it is being written, or the next {} removes it\n", orphan,
               sweeper);
  }
  fmt::print("{}: tables {}, partitions {}, rows {}, bytes {}, faults {}, deleted rows {}\n",
             report.faults.empty() ? "ok" : "DAMAGED", report.tables, report.partitions,
             report.rows, report.bytes, report.faults.size(), report.deleted_rows);
  return report.faults.empty();
}

/// Returns whether the value is known to be nowhere.
bool report_search(const SearchReport& report, std::string_view where) {
  for (const std::string& place : report.places) {
    fmt::print("FOUND: {}\n", printable(place));
  }
  for (const std::string& cause : report.unreadable) {
    fmt::print("NOT SEARCHED: {}\n", printable(cause));
  }
  if (!report.places.empty()) {
    fmt::print("the value is on the disk: places {}\n", report.places.size());
  } else if (!report.unreadable.empty()) {
    fmt::print("the value may be in what could not be searched\n");
  } else {
    fmt::print("the value is nowhere in {}\n", where);
  }
  return report.places.empty() && report.unreadable.empty();
}

}  // namespace

int run_inspect(const std::string& path) {
  const std::filesystem::path given = path;
  if (std::error_code ignored; given.extension() != ".hdx" && is_regular_file(given, ignored)) {
    fmt::print("{}\n", describe_vectors(path));
    return 0;
  }
  const PartitionPaths paths(given.extension() == ".hdx" ? (given.parent_path() / ".").string()
                                                         : path);
  const std::string file = open_local_file_store("", 1)->read_whole(paths.manifest);
  const Manifest manifest =
      reading_file(paths.manifest, [&] { return Manifest::decode_whole(file); });
  fmt::print("{}\n", describe_partition(manifest));
  return 0;
}

int run_check(const std::string& data_dir, const std::optional<std::string>& value_to_find) {
  // The report has all that opening a damaged file would log.
  set_log_level("off");
  std::optional<BackupListing> backup;
  if (is_backup(data_dir)) {
    backup = read_whole_backup(data_dir);
    fmt::print("a backup of {}\n", time_of(*backup));
  }
  bool is_well =
      report_verification(backup ? verify_backup(data_dir, *backup) : verify_data_folder(data_dir),
                          backup ? "backup" : "start");
  if (value_to_find) {
    const std::unique_ptr<Catalog> catalog =
        backup ? open_catalog_copy(data_dir, backup->catalog_path())
               : open_sqlite_catalog(data_dir, CatalogAccess::kRead);
    is_well &= report_search(search_data_folder(data_dir, *catalog, *value_to_find), "the folder");
  }
  return is_well ? 0 : 1;
}

int run_cluster_check(const Settings& settings, const std::optional<std::string>& value_to_find) {
  set_log_level("off");
  const std::unique_ptr<FileStore> bucket = open_uncached_s3_file_store(settings.s3);
  PostgresCatalog catalog(settings.catalog);
  require_pair(*bucket, name_of_bucket(settings.s3), catalog);
  bool is_well = report_verification(verify_database(catalog, *bucket), "clean-up");
  if (value_to_find) {
    is_well &= report_search(search_partitions(*bucket, catalog, *value_to_find),
                             "the bucket's partitions");
  }
  return is_well ? 0 : 1;
}

}  // namespace winnow
