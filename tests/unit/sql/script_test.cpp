// Runs the scripts in tests/sql. docs/development.md describes their form.

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <sstream>

#include <gtest/gtest.h>

#include "storage/checking/verification.h"
#include "storage/postgres/postgres_catalog.h"
#include "storage/s3/s3_file_store.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

namespace fs = std::filesystem;

/// Conditions under which every answer must stay the same.
struct Variant {
  std::string name;
  void (*configure)(Settings&) = [](Settings& /*settings*/) {};
  const char* session_setting = nullptr;
  const char* value = nullptr;
  bool restarts = false;
  bool merges = false;
  /// After each change, the session moves to the other of two servers.
  bool changes_servers = false;
};

Variant without_rule(const char* rule) {
  return {
      .name = std::string("without_") + rule, .session_setting = "disabled_rules", .value = rule};
}

const std::vector<Variant>& variants() {
  static const std::vector<Variant> all = {
      {.name = "defaults"},
      {.name = "without_rules", .session_setting = "disabled_rules", .value = "all"},
      without_rule("inline_subplans"),
      without_rule("fold_constants"),
      without_rule("push_filters"),
      without_rule("order_joins"),
      without_rule("extract_keys"),
      without_rule("use_templates"),
      without_rule("limit_sorts"),
      without_rule("read_members"),
      without_rule("prune_columns"),
      {.name = "without_runtime_filters", .session_setting = "runtime_filter", .value = "off"},
      {.name = "without_filters", .session_setting = "partition_bloom_pruning", .value = "off"},
      {.name = "format_v3",
       .configure = [](Settings& settings) { settings.partition_bloom.enabled = false; }},
      {.name = "tiny_blocks",
       .configure =
           [](Settings& settings) {
             settings.storage = {.block_rows = 2,
                                 .max_partition_rows = 5,
                                 .max_open_files = 2,
                                 .dictionary_cache_bytes = 0,
                                 .block_cache_bytes = 4096};
             settings.threads = 4;
           },
       .session_setting = "batch_rows",
       .value = "2"},
      {.name = "spilling",
       .configure =
           [](Settings& settings) {
             settings.storage.block_rows = 2;
             settings.storage.max_partition_rows = 5;
             settings.threads = 4;
           },
       .session_setting = "spill_threshold",
       .value = "1"},
      {.name = "restarting", .restarts = true},
      {.name = "merging", .merges = true},
  };
  return all;
}

const std::vector<Variant>& cluster_variants() {
  static const std::vector<Variant> all = {
      {.name = "in_a_cluster", .configure = place_in_new_cluster},
      {.name = "on_two_servers",
       .configure = place_in_new_cluster,
       .merges = true,
       .changes_servers = true},
  };
  return all;
}

struct Script {
  fs::path path;
  const Variant* variant;
};

/// The scripts of Winnow's own SQL show its layout and its plans, so they run only as they are.
std::vector<Script> find_scripts(const std::vector<Variant>& among) {
  std::vector<Script> scripts;
  for (const auto& entry : fs::recursive_directory_iterator(WINNOW_SOURCE_DIR "/tests/sql")) {
    for (const Variant& variant : among) {
      const bool is_portable = entry.path().parent_path().filename() == "postgres";
      if (entry.path().extension() == ".sql" && (is_portable || &variant == among.data())) {
        scripts.push_back({entry.path(), &variant});
      }
    }
  }
  return scripts;
}

VerificationReport verify(const Settings& settings) {
  if (!settings.is_in_cluster()) {
    return verify_data_folder(settings.data_dir);
  }
  PostgresCatalog catalog(settings.catalog);
  return verify_database(catalog, *open_uncached_s3_file_store(settings.s3));
}

class ScriptRun {
 public:
  explicit ScriptRun(const Variant& variant) : variant_(variant) {}

  size_t answers_checked() const { return answers_checked_; }

  void read_line(const std::string& line) {
    if (line.starts_with("-- case: ")) {
      begin_case();
    } else if (line.starts_with("-- funnel: ")) {
      check_funnel(line.substr(line.find(':') + 1));
    } else if (line.starts_with("-- shows: ")) {
      EXPECT_NE(shown_.find(line.substr(line.find(':') + 2)), std::string::npos) << shown_;
      ++answers_checked_;
    } else if (const size_t arrow = line.find("; -->");
               arrow != std::string::npos && !line.starts_with("--")) {
      execute(pending_ + line.substr(0, arrow));
      EXPECT_EQ(last_.answer(), line.substr(std::min(arrow + 6, line.size()))) << shown_;
      ++answers_checked_;
    } else if (line.ends_with(';') && !line.starts_with("--")) {
      execute(pending_ + line);
      EXPECT_FALSE(last_.error) << shown_;
    } else {
      pending_ += line + '\n';
    }
  }

  void end_case() {
    other_server_.reset();
    if (database_) {
      database_->stop();
      EXPECT_EQ(verify(database_->settings).faults, std::vector<std::string>());
    }
  }

 private:
  void begin_case() {
    end_case();
    Settings settings = settings_without_merges();
    variant_.configure(settings);
    database_ = std::make_unique<TestDatabase>(settings);
    other_server_ = variant_.changes_servers ? std::make_unique<TestDatabase>(settings) : nullptr;
    has_prepared_ = false;
    if (variant_.session_setting) {
      database_->session().settings().set_default(variant_.session_setting, variant_.value);
    }
  }

  void execute(const std::string& sql) {
    ASSERT_TRUE(database_) << "a script begins with a case";
    last_ = database_->attempt(sql);
    shown_ = last_.error ? last_.error->message() + " " + last_.error->hint() : last_.answer();
    pending_.clear();
    has_prepared_ = has_prepared_ || last_.tag == "PREPARE";
    const auto is_tagged = [&](std::string_view command) { return last_.tag.starts_with(command); };
    const std::array writers = {"INSERT", "DELETE",      "UPDATE", "MERGE",
                                "ALTER",  "CREATE VIEW", "COMMIT"};
    if (std::ranges::none_of(writers, is_tagged)) {
      return;
    }
    if (variant_.merges) {
      Session other((other_server_ ? other_server_ : database_)->engine());
      EXPECT_EQ(run_statement(other, "OPTIMIZE").answer(), "OPTIMIZE");
    }
    if ((variant_.restarts || other_server_) && !has_prepared_ &&
        database_->session().transaction_status() == TransactionStatus::kIdle) {
      const SessionSettings::Values values = database_->session().settings().values();
      other_server_ ? database_.swap(other_server_) : database_->restart();
      database_->session().settings().restore(values);
    }
  }

  void check_funnel(const std::string& expectations) const {
    if (&variant_ != variants().data() && &variant_ != cluster_variants().data()) {
      return;
    }
    const FunnelCounters& funnel = last_.funnel;
    const std::map<std::string, uint64_t> counters = {
        {"range", funnel.partitions_pruned_by_range},
        {"bloom", funnel.partitions_pruned_by_bloom},
        {"index", funnel.partitions_pruned_by_index},
        {"read", funnel.partitions_read},
        {"not_needed", funnel.partitions_not_needed},
        {"checked", funnel.partitions_checked},
        {"index_bytes", funnel.index_bytes_read},
        {"data_bytes", funnel.data_bytes_read},
        {"blocks", funnel.blocks_read},
        {"rejected", funnel.rows_pruned_by_runtime_filter}};
    std::istringstream words(expectations);
    for (std::string word; words >> word;) {
      const std::string name = word.substr(0, word.find('='));
      EXPECT_EQ(name + '=' + std::to_string(counters.at(name)), word);
    }
  }

  const Variant& variant_;
  std::unique_ptr<TestDatabase> database_;
  std::unique_ptr<TestDatabase> other_server_;
  std::string pending_;
  Outcome last_;
  std::string shown_;  ///< The last answer, or the error's message.
  size_t answers_checked_ = 0;
  bool has_prepared_ = false;  ///< A restart would lose the statement.
};

class Scripts : public testing::TestWithParam<Script> {};

TEST_P(Scripts, GiveTheirAnswers) {
  ScriptRun run(*GetParam().variant);
  std::ifstream file(GetParam().path);
  size_t number = 0;
  for (std::string line; std::getline(file, line);) {
    SCOPED_TRACE(fmt::format("{}:{}: {}", GetParam().path.filename().string(), ++number, line));
    run.read_line(line);
  }
  run.end_case();
  EXPECT_GT(run.answers_checked(), 0);
}

std::string name_of_script(const testing::TestParamInfo<Script>& instance) {
  return instance.param.path.stem().string() + '_' + instance.param.variant->name;
}

INSTANTIATE_TEST_SUITE_P(Sql, Scripts, testing::ValuesIn(find_scripts(variants())), name_of_script);
INSTANTIATE_TEST_SUITE_P(Cluster, Scripts,
                         testing::ValuesIn(has_test_cluster() ? find_scripts(cluster_variants())
                                                              : std::vector<Script>()),
                         name_of_script);

}  // namespace
}  // namespace winnow
