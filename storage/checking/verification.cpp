#include "storage/checking/verification.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "core/keys/inner_keys.h"
#include "core/types/address_range.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/deletes/vector_files.h"
#include "storage/encoding/bytes.h"
#include "storage/files/local_file_store.h"
#include "storage/format/key_index.h"
#include "storage/partition/block_reader.h"
#include "storage/partition/widening.h"

namespace winnow {
namespace {

using Faults = std::map<PartitionId, std::vector<std::string>>;

constexpr int kMostRetries = 5;

class PartitionVerifier {
 public:
  PartitionVerifier(const Partition& partition, const TableSchema& table)
      : partition_(partition),
        paths_(partition.paths()),
        manifest_(partition.manifest()),
        table_(table),
        files_(partition.store().files) {}

  void verify_manifest() const {
    const std::string file = files_.read_whole(paths_.manifest);
    reading_file(paths_.manifest, [&] {
      require_intact(record_of(Manifest::decode_whole(file)) == partition_.record(),
                     "it disagrees with the catalog");
    });
  }

  void verify_data_and_index() const {
    read_checked(paths_.data, kDataFile, partition_.record().data_bytes);
    const std::string index =
        read_checked(paths_.index, kIndexFile, partition_.record().index_bytes);
    for (const StoredColumn& stored : manifest_.columns) {
      const std::optional<size_t> position = table_.position_of(stored.id);
      const bool is_as_stored =
          !position || is_widening(stored.type, table_.columns[*position].type);
      const ColumnSchema column = is_as_stored ? stored.as_schema() : table_.columns[*position];
      Occurrences occurrences = read_column(column);
      verify_keys(column.id, KeyKind::kValue, index, occurrences.of_values);
      verify_keys(column.id, KeyKind::kInner, index, occurrences.inner);
    }
  }

 private:
  struct Occurrences {
    std::vector<KeyOccurrence> of_values;
    std::vector<KeyOccurrence> inner;
  };

  std::string read_checked(const std::string& path, const FileKind& kind, uint64_t size) const {
    std::string file = files_.read_whole(path);
    reading_file(path, [&] {
      FileHeader::decode(file, kind);
      require_intact(file.starts_with(manifest_.header.encode(kind)), "it is another partition's");
      require_intact(file.size() == size,
                     file.size() < size ? "it is cut short" : "it goes on too long");
    });
    return file;
  }

  Occurrences read_column(const ColumnSchema& column) const {
    const StoredColumn* stored = manifest_.find_column(column.id);
    const Selection blocks = select_all(manifest_.block_count());
    const BlockReader reader(partition_, {&column, 1}, blocks);
    const bool has_inner_keys = manifest_.find_keys(column.id, KeyKind::kInner) != nullptr;
    Occurrences occurrences;
    for (const uint32_t block : blocks) {
      const Vector values = reader.decode(0, block, select_all(manifest_.rows_in_block(block)));
      reading_file(paths_.manifest, [&] {
        with_physical(column.type, [&]<typename T>() {
          note_values<T>(values, *stored, block, occurrences.of_values);
        });
        if (has_inner_keys) {
          note_inner_keys(values, block, occurrences.inner);
        }
      });
    }
    return occurrences;
  }

  static void note_inner_keys(const Vector& values, uint32_t block,
                              std::vector<KeyOccurrence>& occurrences) {
    InnerKeyReader reader;
    std::vector<KeyHash> keys;
    for (size_t row = 0; row < values.size(); ++row) {
      if (values.is_null(row)) {
        continue;
      }
      if (has_tokens(values.type())) {
        reader.append_keys(values, row, keys);
      } else {
        require_intact((values.type() == kInet || values.type() == kCidr) &&
                           AddressRange::of(values.reader<std::string_view>()[row]).is_host(),
                       "it takes a column for one of single addresses");
      }
    }
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    for (const KeyHash key : keys) {
      occurrences.emplace_back(key, block);
    }
  }

  template <typename T>
  static void note_values(const Vector& block_values, const StoredColumn& stored, uint32_t block,
                          std::vector<KeyOccurrence>& occurrences) {
    const VectorReader<T> values = block_values.reader<T>();
    for (size_t row = 0; row < block_values.size(); ++row) {
      if (values.is_null(row)) {
        require_intact(stored.null_count > 0, "it denies that a column has NULLs");
        continue;
      }
      require_intact(stored.distinct_count > 0, "it denies that a column has values");
      require_intact(!stored.has_bounds() || (!is_less(values[row], stored.min.as<T>()) &&
                                              !is_less(stored.max.as<T>(), values[row])),
                     "a value lies outside its column's bounds");
      if constexpr (kIsBytes<T> || std::is_same_v<T, int64_t>) {
        occurrences.emplace_back(hash_key(values[row]), block);
      }
    }
  }

  void verify_keys(ColumnId column, KeyKind kind, std::string_view index,
                   std::vector<KeyOccurrence>& occurrences) const {
    if (const StoredKeys* keys = manifest_.find_keys(column, kind)) {
      std::ranges::sort(occurrences);
      reading_file(paths_.index, [&] { verify_index(*keys, index, occurrences); });
      reading_file(paths_.manifest, [&] { verify_filter(*keys, occurrences); });
    }
  }

  void verify_index(const StoredKeys& keys, std::string_view file,
                    std::span<const KeyOccurrence> occurrences) const {
    auto next = occurrences.begin();
    for (size_t number = 0; number < keys.page_count(); ++number) {
      const uint64_t offset = keys.page_offsets[number];
      const std::string_view page = open_piece(
          file.substr(offset, keys.page_offsets[number + 1] - offset), partition_.id(), offset);
      const auto end =
          std::partition_point(next, occurrences.end(), [&](const KeyOccurrence& occurrence) {
            return page_of(occurrence.first, keys) == number;
          });
      require_intact(index_page_admits(page, keys, {next, end}, manifest_.block_count()),
                     "it lacks a key that the data has");
      next = end;
    }
  }

  void verify_filter(const StoredKeys& keys, std::span<const KeyOccurrence> occurrences) const {
    if (const BlockedBloom* filter = partition_.filter(keys)) {
      std::vector<KeyHash> hashes(occurrences.size());
      std::ranges::transform(occurrences, hashes.begin(), &KeyOccurrence::first);
      std::vector<KeyHash> passed;
      filter->probe(hashes, passed);
      require_intact(passed == hashes, "a filter rejects a key that the data has");
    }
  }

  const Partition& partition_;
  const PartitionPaths& paths_;
  const Manifest& manifest_;
  const TableSchema& table_;
  FileStore& files_;
};

/// A fault in the filters does not hide one in the other files.
void verify_partition(const Partition& partition, const TableSchema& table,
                      std::vector<std::string>& faults) {
  if (partition.fault()) {
    faults.push_back(partition.fault()->message());
    return;
  }
  const PartitionVerifier verifier(partition, table);
  for (const auto step :
       {&PartitionVerifier::verify_manifest, &PartitionVerifier::verify_data_and_index}) {
    try {
      (verifier.*step)();
    } catch (const Error& error) {
      faults.push_back(error.message());
    }
  }
}

/// The faults of each of the state's partitions that has any. `only` may be null.
Faults find_faults(const CatalogState& state, const Faults* only,
                   const std::function<bool(PartitionId)>& is_trusted, PartitionStore& store) {
  Faults all;
  const DeletionVectors vectors = read_vectors(store.files, state);
  for (const auto& [table_id, place, record] : state.partitions) {
    if (only && !only->contains(record.id)) {
      continue;
    }
    std::vector<std::string> faults;
    const auto table = std::ranges::find(state.tables, table_id, &TableSchema::id);
    if (table == state.tables.end()) {
      faults.push_back(fmt::format("the catalog has no table for partition {}", record.id));
    } else if (!is_trusted(record.id)) {
      verify_partition(Partition(store, record), *table, faults);
    }
    if (const auto vector = vectors.find(record.id);
        vector != vectors.end() && vector->second->fault()) {
      faults.push_back(vector->second->fault()->message());
    }
    if (!faults.empty()) {
      all[record.id] = std::move(faults);
    }
  }
  return all;
}

}  // namespace

Settings settings_for_checking() {
  Settings settings;
  settings.partition_bloom.max_memory_bytes = std::numeric_limits<size_t>::max();
  settings.storage.block_cache_bytes = 0;
  return settings;
}

VerificationReport verify_data_folder(const std::string& data_dir) {
  const Settings settings = settings_for_checking();
  return verify_database(*open_sqlite_catalog(data_dir, CatalogAccess::kRead),
                         *open_local_file_store(data_dir, settings.storage.max_open_files));
}

VerificationReport verify_database(Catalog& catalog, FileStore& files,
                                   const std::function<bool(PartitionId)>& is_trusted) {
  catalog.verify();
  PartitionStore store(files, settings_for_checking());
  store.checks_values = true;
  CatalogState state = catalog.load(catalog.last_commit_number());
  Faults faults = find_faults(state, nullptr, is_trusted, store);
  // A server may have removed files meanwhile, which is no fault if it has retired them.
  for (int look = 0; look < kMostRetries && !faults.empty() &&
                     catalog.last_commit_number() != state.commit_number;
       ++look) {
    state = catalog.load(catalog.last_commit_number());
    faults = find_faults(state, &faults, is_trusted, store);
  }

  VerificationReport report;
  for (const auto& [partition, messages] : faults) {
    report.faults.insert(report.faults.end(), messages.begin(), messages.end());
  }
  report.tables =
      std::ranges::count_if(state.tables, [](const TableSchema& table) { return !table.view; });
  std::set<PartitionId> live;
  for (const auto& [table_id, place, record] : state.partitions) {
    live.insert(record.id);
    ++report.partitions;
    report.rows += record.row_count;
    report.bytes += record.manifest_bytes + record.index_bytes + record.data_bytes;
  }
  for (const VectorRecord& vector : state.vectors) {
    report.rows -= vector.count;
    report.deleted_rows += vector.count;
  }
  for (const PartitionId orphan : find_orphans(files, live)) {
    report.orphans.push_back(PartitionPaths(orphan).folder);
  }
  VectorFiles vector_files;
  vector_files.add(state.vectors);
  std::ranges::move(vector_files.find_orphans(files), std::back_inserter(report.orphans));
  return report;
}

}  // namespace winnow
