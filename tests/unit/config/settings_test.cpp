#include <fstream>

#include <gtest/gtest.h>
#include <unistd.h>

#include "config/loader.h"
#include "config/units.h"
#include "core/error.h"

namespace winnow {
namespace {

using std::chrono::milliseconds;

/// A settings file that is removed with the object.
class YamlFile {
 public:
  explicit YamlFile(std::string_view text) { std::ofstream(path_) << text; }
  ~YamlFile() { ::unlink(path_.c_str()); }

  SettingSources sources() const { return {path_, {}, {}}; }

 private:
  std::string path_ = fmt::format("{}winnow-settings-{}.yaml", testing::TempDir(), ::getpid());
};

std::string refusal(const SettingSources& sources) {
  try {
    load_settings(sources);
    return "accepted";
  } catch (const Error& error) {
    return error.message();
  }
}

bool accepts(const std::string& flag) {
  return refusal({{}, {}, {flag}}) == "accepted";
}

TEST(Units, SizesAreInPowersOf1024) {
  EXPECT_EQ(parse_bytes("131072"), 131'072);
  EXPECT_EQ(parse_bytes(" 128 KiB "), 131'072);
  EXPECT_EQ(parse_bytes("1.5gb"), size_t{3} << 29);
  EXPECT_EQ(format_bytes(size_t{3} << 29), "1536MB");
  EXPECT_EQ(format_bytes(1025), "1025B");
  EXPECT_EQ(format_bytes(0), "0");
  for (const char* bad : {"", "MB", "-1", "1e3", "1 ms", "1.2.3", "99999999TB"}) {
    EXPECT_EQ(parse_bytes(bad), std::nullopt) << bad;
  }
}

TEST(Units, DurationsNeverRoundToNone) {
  EXPECT_EQ(parse_duration("250"), milliseconds(250));
  EXPECT_EQ(parse_duration("2m"), milliseconds(120'000));
  EXPECT_EQ(parse_duration("0.1ms"), milliseconds(1));
  EXPECT_EQ(parse_duration("0s"), milliseconds(0));
  EXPECT_EQ(parse_duration("1000000d"), std::nullopt);
  EXPECT_EQ(format_duration(milliseconds(120'000)), "2min");
  EXPECT_EQ(format_duration(milliseconds(1500)), "1500ms");
}

TEST(Settings, TheExampleHoldsEverySettingAtItsDefault) {
  const std::string path = WINNOW_SOURCE_DIR "/config/winnow.example.yaml";
  const std::vector<SettingInForce> example = load_settings({path, {}, {}}).settings.in_force;
  const std::vector<SettingInForce> defaults = load_settings({}).settings.in_force;

  ASSERT_EQ(example.size(), defaults.size());
  for (size_t index = 0; index < example.size(); ++index) {
    EXPECT_EQ(example[index].source, "file") << example[index].name;
    EXPECT_EQ(example[index].value, defaults[index].value) << example[index].name;
  }
}

TEST(Settings, KeysMayBeNestedOrDotted) {
  const YamlFile file("storage:\n  block_rows: 8\nstorage.max_open_files: 9\npartition_bloom:\n");
  const Settings settings = load_settings(file.sources()).settings;
  EXPECT_EQ(settings.storage.block_rows, 8);
  EXPECT_EQ(settings.storage.max_open_files, 9);
}

TEST(Settings, ABadFileIsRefusedWithItsReason) {
  for (const auto& [text, reason] : {
           std::pair{"storage: {rows: 1}", R"(unknown setting "storage.rows")"},
           std::pair{"storage: 1", "line 1: expected keys with values"},
           std::pair{"- threads", "line 1: expected keys with values"},
           std::pair{"threads: [1]", R"("threads" must be a whole number)"},
           std::pair{"data_dir:", R"("data_dir" must be)"},
           std::pair{"threads: 1\nthreads: 2", R"("threads" is given twice)"},
           std::pair{"threads: 1\nlisten: [", "line 2"},
           std::pair{"storage: &loop {block_rows: *loop}", R"("storage.block_rows" must be)"},
       }) {
    const std::string message = refusal(YamlFile(text).sources());
    EXPECT_NE(message.find(reason), std::string::npos) << message;
  }
  EXPECT_TRUE(refusal({testing::TempDir(), {}, {}}).starts_with("cannot read"));
}

TEST(Settings, RangesAreChecked) {
  for (const char* good :
       {"partition_bloom.false_rate_pct=0.001", "partition_bloom.false_rate_pct=99.9",
        "partition_bloom.max_bytes_per_column=64", "partition_bloom.max_bytes_per_column=1GB",
        "partition_bloom.max_hash_funcs=1", "storage.block_rows=65536",
        "storage.max_partition_rows=16000000", "pg_port=0", "log_level=warning"}) {
    EXPECT_TRUE(accepts(good)) << good;
  }
  for (const char* bad :
       {"partition_bloom.false_rate_pct=0", "partition_bloom.false_rate_pct=100",
        "partition_bloom.false_rate_pct=NaN", "partition_bloom.max_bytes_per_column=63",
        "partition_bloom.max_bytes_per_column=1025MB", "partition_bloom.max_hash_funcs=0",
        "partition_bloom.enabled=maybe", "storage.block_rows=0", "storage.block_rows=65537",
        "storage.max_partition_rows=16000001", "pg_port=-1", "log_level=loud", "threads"}) {
    EXPECT_FALSE(accepts(bad)) << bad;
  }
}

TEST(Settings, AClusterIsNamedWholeAndPlainly) {
  const auto refusal_of = [](const std::string& flag) {
    return refusal({{}, {}, {"s3.bucket=logs", "catalog.url=dbname=x", flag}});
  };
  for (const char* good :
       {"s3.prefix=a/b.c/", "s3.endpoint=http://[::1]:9000/", "s3.region=auto"}) {
    EXPECT_EQ(refusal_of(good), "accepted") << good;
  }
  for (const char* bad : {"s3.bucket=none", "s3.bucket=a/b", "s3.prefix=/a", "s3.prefix=a/../b",
                          "s3.prefix=a//b", "s3.endpoint=minio:9000", "s3.endpoint=http://",
                          "s3.endpoint=http://a/b", "s3.endpoint=http://key@a", "s3.region=a\nb",
                          "s3.access_key_id=alone", "s3.part_bytes=4MB", "catalog.lease=0"}) {
    EXPECT_NE(refusal_of(bad), "accepted") << bad;
  }
  for (const char* secret : {"s3.session_token=hush hush", "s3.endpoint=https://key:hush@a"}) {
    EXPECT_EQ(refusal_of(secret).find("hush"), std::string::npos);
  }
}

TEST(Settings, AmazonsVariablesFillWhatIsNotSet) {
  SettingSources sources{
      {},
      {"AWS_DEFAULT_REGION=b", "AWS_REGION=a", "AWS_ACCESS_KEY_ID=id", "AWS_SECRET_ACCESS_KEY=hush",
       "AWS_SESSION_TOKEN=hush2", "AWS_CA_BUNDLE="},
      {"s3.bucket=logs", "catalog.url=password=hush"}};
  const Settings first = load_settings(sources).settings;
  EXPECT_EQ(first.s3.region + first.s3.secret_access_key + first.s3.session_token, "ahushhush2");
  for (const SettingInForce& setting : first.in_force) {
    EXPECT_EQ(setting.value.find("hush"), std::string::npos) << setting.name;
  }
  EXPECT_EQ(reload_settings(sources, first).settings.s3.secret_access_key, "hush");

  sources.flags.insert(sources.flags.end(),
                       {"s3.access_key_id=own", "s3.secret_access_key=s", "s3.region=c"});
  const S3Settings own = load_settings(sources).settings.s3;
  EXPECT_EQ(own.region + own.secret_access_key + own.session_token, "cs");
}

TEST(Settings, OnlyUnknownVariablesOfWinnowGetAWarning) {
  const LoadedSettings loaded = load_settings(
      {{},
       {"HOME=/", "WINNOW_URL=u", "WINNOW_TOKEN=t", "WINNOW_REFERENCE_DATA=d",
        "WINNOW_PORTABLE_KERNELS=1", "WINNOW_PORT=tcp://winnow:80", "WINNOW_DATA_DIR=a=b"},
       {}});
  EXPECT_EQ(loaded.settings.data_dir, "a=b");
  EXPECT_EQ(loaded.warnings,
            std::vector<std::string>{R"(ignoring the unknown environment variable "WINNOW_PORT")"});
}

TEST(Settings, AReloadKeepsWhatNeedsARestart) {
  const Settings current = load_settings({{}, {}, {"threads=2", "storage.block_rows=2"}}).settings;
  const LoadedSettings next = reload_settings({{}, {}, {"threads=3"}}, current);
  EXPECT_EQ(next.settings.threads, 2);
  EXPECT_EQ(next.settings.storage.block_rows, StorageSettings().block_rows);
  EXPECT_EQ(next.warnings.size(), 1);
}

}  // namespace
}  // namespace winnow
