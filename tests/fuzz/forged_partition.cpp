#include "tests/fuzz/forged_partition.h"

#include "storage/catalog/sqlite_catalog.h"
#include "storage/checking/verification.h"
#include "storage/encoding/bytes.h"
#include "storage/format/pieces.h"
#include "storage/local_database.h"
#include "tests/fuzz/finding.h"
#include "tests/fuzz/fixed_catalog.h"
#include "tests/fuzz/sandbox.h"
#include "tests/support/simulated_disk.h"
#include "tests/support/test_database.h"

namespace winnow::fuzz {
namespace {

/// Templates take 16 rows, and a shared dictionary four blocks.
constexpr size_t kForgedBlockRows = 16;
constexpr std::string_view kForgedTable = R"(CREATE TABLE p AS SELECT to_timestamp(g) AS ts,
  nullif(g / 2, 3) AS n, 'level' || g % 2 AS level, 'worker ' || g * g || ' has served it' AS note,
  md5(g::text)::uuid AS u, ('10.0.0.' || g)::inet AS ip, g * 0.25::float8 AS f, g * 1.5 AS d,
  jsonb_build_object('k', g % 3) AS doc, ARRAY[g % 2] AS ns FROM generate_series(1, 64) g)";

constexpr auto kForgedQueries = std::to_array<std::string_view>({
    "SELECT *, _partition_id FROM p WHERE ts < to_timestamp(20) OR n IS NULL",
    "SELECT note FROM p WHERE n IN (2, 9, 99) OR level = 'level2' OR u = md5('7')::uuid",
    "SELECT n FROM p WHERE has_token(note, '49') OR ip << '10.0.0.8/30' OR doc @> '{\"k\": 7}'",
    "SELECT count(*), min(f), max(d) FROM p WHERE note LIKE '%served%' AND f > 1 AND d > 1",
    "SELECT count(*) FROM p JOIN (VALUES (5), (30)) v (k) ON n = k",
    "SELECT * FROM system.partitions, system.bloom_filters",
});

enum class Part : uint8_t { kManifest, kIndex, kData, kCount };
enum class Change : uint8_t { kFlip, kSet, kInsert, kErase, kCount };

struct Edit {
  static constexpr size_t kBytes = 5;

  Part part;
  Change change;
  uint8_t piece;
  uint16_t position;
  char operand;

  static Edit read(ByteReader& reader) {
    const auto kind = reader.fixed<uint8_t>();
    constexpr auto kParts = static_cast<uint8_t>(Part::kCount);
    return {static_cast<Part>(kind % kParts),
            static_cast<Change>(kind / kParts % static_cast<uint8_t>(Change::kCount)),
            reader.fixed<uint8_t>(), reader.fixed<uint16_t>(), reader.fixed<char>()};
  }

  void apply(std::string& bytes) const {
    const size_t at = position % (bytes.size() + 1);
    if (change == Change::kInsert || at == bytes.size()) {
      bytes.insert(at, 1, operand);
    } else if (change == Change::kErase) {
      bytes.erase(at, 1);
    } else {
      bytes[at] = change == Change::kFlip ? static_cast<char>(bytes[at] ^ operand) : operand;
    }
  }

  void apply(std::vector<std::vector<std::string>>& runs) const {
    std::vector<std::string>& run = runs[piece % runs.size()];
    apply(run[piece / runs.size() % run.size()]);
  }
};

std::vector<std::string> split_pieces(std::string_view file, std::span<const uint64_t> offsets) {
  std::vector<std::string> pieces;
  for (; offsets.size() > 1; offsets = offsets.subspan(1)) {
    pieces.emplace_back(content_of(file.substr(offsets[0], offsets[1] - offsets[0])));
  }
  return pieces;
}

/// Returns their offsets.
std::vector<uint64_t> append_pieces(std::span<const std::string> pieces, PartitionId partition,
                                    std::string& file) {
  PieceRun run;
  for (const std::string& piece : pieces) {
    run.bytes() += piece;
    run.end_piece();
  }
  std::vector<uint64_t> offsets = run.place(partition, file.size());
  file += run.bytes();
  return offsets;
}

/// Where `is_sound`, no query may fail.
void query_forgery(Engine& engine, std::shared_ptr<Interruption> interruption, bool is_sound) {
  Session session(engine, {.interruption = std::move(interruption)});
  for (const std::string_view sql : kForgedQueries) {
    const std::optional<Error> error = run_statement(session, sql).error;
    if (error && error->state() != sqlstate::kConnectionFailure) {
      expect(error->state() != sqlstate::kInternalError, "XX000", error->message());
      expect(!is_sound, "a partition that passed its check fails a query", error->message());
    }
  }
}

}  // namespace

std::string seal_manifest(const FileHeader& header, std::string_view body) {
  std::string file = header.encode(kManifestFile);
  put_string(body, file);
  put_fixed(checksum(file, 0), file);
  return file;
}

PartitionForger::PartitionForger(Patience patience) : watchdog_(patience) {
  Settings settings = small_settings();
  settings.storage.block_rows = kForgedBlockRows;
  TestDatabase database(settings);
  database.run(kForgedTable);
  database.stop();

  const std::filesystem::path folder = database.settings.data_dir;
  const std::unique_ptr<Catalog> catalog = open_sqlite_catalog(folder, CatalogAccess::kRead);
  state_ = catalog->load(catalog->last_commit_number());
  const PartitionPaths paths(state_.partitions.at(0).record.id);
  const std::string manifest = read_file(folder / paths.manifest);
  std::string_view rest = manifest;
  manifest_ = Manifest::decode(rest);
  filter_bits_ = rest;
  for (const StoredColumn& column : manifest_.columns) {
    data_.push_back(split_pieces(read_file(folder / paths.data), column.offsets));
  }
  for (const StoredKeys& keys : manifest_.keys) {
    index_.push_back(split_pieces(read_file(folder / paths.index), keys.page_offsets));
  }
}

Verdict PartitionForger::run(const Input& input) {
  CatalogState state = state_;
  SimulatedDisk disk(0);
  for (const auto& [path, bytes] : forge(input.body(), state.partitions.front().record)) {
    disk.open_files()->create(path)->append(bytes);
  }
  auto catalog = std::make_unique<FixedCatalog>(state);
  bool is_sound = false;
  const Verdict check =
      attempt([&] { is_sound = verify_database(*catalog, *disk.open_files()).faults.empty(); });
  expect(check == Verdict::kAccepted, "the check has failed, where it should list a fault");

  // The server is told to distrust values as the check does. Dictionaries would be read too soon.
  Settings settings = small_settings();
  settings.storage.dictionary_cache_bytes = 0;
  Engine engine(std::make_unique<LocalDatabase>(disk.open_files(), std::move(catalog), settings),
                settings, nullptr);
  engine.database().store().checks_values = true;
  query_forgery(engine, watchdog_.watch(), is_sound);
  return is_sound ? Verdict::kAccepted : Verdict::kRefused;
}

PartitionForger::Files PartitionForger::forge(std::string_view edits,
                                              PartitionRecord& record) const {
  Pieces data = data_;
  Pieces index = index_;
  std::vector<Edit> of_manifest;
  for (ByteReader reader(edits); reader.rest().size() >= Edit::kBytes;) {
    const Edit edit = Edit::read(reader);
    if (edit.part == Part::kManifest) {
      of_manifest.push_back(edit);
    } else {
      edit.apply(edit.part == Part::kData ? data : index);
    }
  }

  Manifest manifest = manifest_;
  const PartitionPaths paths(record.id);
  Files files = {{paths.data, manifest.header.encode(kDataFile)},
                 {paths.index, manifest.header.encode(kIndexFile)}};
  for (size_t column = 0; column < data.size(); ++column) {
    manifest.columns[column].offsets = append_pieces(data[column], record.id, files[paths.data]);
  }
  for (size_t keys = 0; keys < index.size(); ++keys) {
    manifest.keys[keys].page_offsets = append_pieces(index[keys], record.id, files[paths.index]);
  }

  const std::string encoded = manifest.encode();
  std::string body(ByteReader(std::string_view(encoded).substr(FileHeader::kBytes)).string());
  for (const Edit& edit : of_manifest) {
    edit.apply(body);
  }
  files[paths.manifest] = seal_manifest(manifest.header, body) + filter_bits_;
  record = record_of(manifest);
  record.manifest_bytes = files[paths.manifest].size();
  return files;
}

}  // namespace winnow::fuzz
