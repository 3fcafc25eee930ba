// The readers of users' files, and of Winnow's own. An input's first option says which.

#include "core/text.h"
#include "server/ingest/file_load.h"
#include "tests/fuzz/finding.h"
#include "tests/fuzz/forged_partition.h"
#include "tests/fuzz/packing.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/stored_bytes.h"

namespace winnow::fuzz {
namespace {

/// Those with a value, but for two of the target's own.
IngestOptions options_of_load(const Input& input) {
  IngestOptions options;
  for (const auto& [name, value] : input.options()) {
    if (!value.empty() && name != "load" && name != "cut") {
      require_valid_text(value);
      options.set(name, value);
    }
  }
  return options;
}

void load_file(const Input& input, Engine& engine) {
  const std::string table(input.option("load").value_or(""));
  require_valid_text(table);
  const std::string file = pack_as_asked(input.body(), input);
  UnpackingLimit limit;
  FileLoad load(engine, table.empty() ? "new" : table, options_of_load(input), limit);
  for (const std::string_view piece : input.cut(file)) {
    limit.note_received(piece.size());
    load.write(piece);
  }
  load.commit();
}

class FilesTarget final : public Target {
 public:
  explicit FilesTarget(Patience patience) : sandbox_(patience), forger_(patience) {}

  Verdict run(const Input& input) override {
    const std::string_view kind = input.options().empty() ? "" : input.options().front().first;
    if (kind == "load") {
      const Verdict verdict = attempt([&] { load_file(input, sandbox_.engine()); });
      sandbox_.check_and_restore();
      return verdict;
    }
    if (kind == "partition") {
      return forger_.run(input);
    }
    const auto read = kind == "manifest"  ? read_manifest_body
                      : kind == "deletes" ? read_deletion_vector
                      : kind == "spark"   ? read_spark_filter
                                          : read_block;
    return attempt([&] { read(input); });
  }

 private:
  Sandbox sandbox_;
  PartitionForger forger_;
};

}  // namespace

std::unique_ptr<Target> make_files_target(Patience patience) {
  return std::make_unique<FilesTarget>(patience);
}

}  // namespace winnow::fuzz
