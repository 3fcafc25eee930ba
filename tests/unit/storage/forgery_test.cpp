// Files whose checksums match, but which Winnow would never have written.

#include <functional>

#include <gmock/gmock.h>

#include "core/text_form.h"
#include "storage/checking/verification.h"
#include "storage/encoding/block_codec.h"
#include "storage/encoding/packed_integers.h"
#include "storage/encoding/value_check.h"
#include "storage/format/manifest.h"
#include "storage/format/pieces.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

using namespace std::string_view_literals;
using testing::HasSubstr;

auto is_found_damaged(const char* fault) {
  return testing::Throws<Error>(
      testing::AllOf(testing::Property(&Error::state, sqlstate::kDataCorrupted),
                     testing::Property(&Error::message, HasSubstr(fault))));
}

class ForgedManifest : public testing::Test {
 protected:
  void SetUp() override {
    database.run("CREATE TABLE t (ts timestamptz, n int, ip inet)");
    database.run("INSERT INTO t VALUES ('2026-01-01', 1, '10.0.0.1'), ('2026-01-02', 2, NULL)");
    path = std::filesystem::path(database.settings.data_dir) /
           database.run("SELECT path FROM system.partitions").answer() / kManifestFile.name;
    sound = Manifest::decode_whole(read_file(path));
  }

  /// The answer to a query, or its error, after a restart on the changed manifest.
  std::string query_after(const std::function<void(Manifest&)>& change) {
    Manifest forged = sound;
    change(forged);
    database.stop();
    write_file(path, forged.encode());
    database.start();
    const Outcome outcome = database.attempt("SELECT n FROM t WHERE n = 2 OR ip = '10.0.0.9'");
    return outcome.answer() + (outcome.error ? " " + outcome.error->message() : "");
  }

  void expect_fault(const char* fault, const std::function<void(Manifest&)>& change) {
    EXPECT_THAT(query_after(change), testing::AllOf(testing::StartsWith("ERROR XX001"),
                                                    HasSubstr("manifest.hdx"), HasSubstr(fault)));
  }

  TestDatabase database;
  std::filesystem::path path;
  Manifest sound;
};

TEST_F(ForgedManifest, IsReadIfNothingHasChanged) {
  EXPECT_EQ(query_after([](Manifest& /*manifest*/) {}), "2");
}

TEST_F(ForgedManifest, MustHaveItsPiecesWithinTheirFiles) {
  expect_fault("passes the end", [](Manifest& m) { m.columns[2].offsets[1] += 1; });
  expect_fault("passes the end", [](Manifest& m) { m.keys[1].page_offsets[1] += 1ULL << 40; });
  expect_fault("do not follow", [](Manifest& m) { m.keys[0].page_offsets[0] += 1; });
  expect_fault("is empty", [](Manifest& m) { m.columns[0].offsets[1] = FileHeader::kBytes + 4; });
  expect_fault("out of range", [](Manifest& m) { m.columns[0].offsets.resize(1000); });
}

TEST_F(ForgedManifest, MustAgreeWithItself) {
  expect_fault("no columns", [](Manifest& m) { m.columns.clear(); });
  expect_fault("columns are out of order", [](Manifest& m) { m.columns[2].id = 2; });
  expect_fault("sections are out of order", [](Manifest& m) { m.keys[1].column = 2; });
  expect_fault("has no column", [](Manifest& m) { m.keys[1].column = 4; });
  expect_fault("not a column of times", [](Manifest& m) { m.time_column = 3; });
  expect_fault("not a column of times", [](Manifest& m) { m.time_column = 4; });
  expect_fault("outside", [](Manifest& m) { m.block_times[0].last += 1; });
  expect_fault("out of range", [](Manifest& m) { m.columns[1].null_count = 1; });
  expect_fault("out of range", [](Manifest& m) { m.block_rows = 1 << 20; });
  expect_fault("not text", [](Manifest& m) { m.columns[1].name = "\xFF"; });
}

TEST_F(ForgedManifest, MustHaveBoundsThatAreValues) {
  expect_fault("out of order", [](Manifest& m) { std::swap(m.columns[1].min, m.columns[1].max); });
  expect_fault("its type", [](Manifest& m) { m.columns[2].min = Value::of(kInet, "\4"sv); });
}

TEST_F(ForgedManifest, MustHaveTheTypesOfItsTable) {
  expect_fault("table's type", [](Manifest& m) { m.columns[2].type = kBytea; });
}

TEST(ForgedBlock, FailsTheCheckIfAValueIsMalformed) {
  TestDatabase database;
  database.run("CREATE TABLE t AS SELECT '[null]'::jsonb AS doc");
  const std::filesystem::path folder = std::filesystem::path(database.settings.data_dir) /
                                       database.run("SELECT path FROM system.partitions").answer();
  database.stop();

  // The array now counts 255 elements.
  const FileHeader header = Manifest::decode_whole(read_file(folder / kManifestFile.name)).header;
  PieceRun block;
  block.bytes() = content_of(read_file(folder / kDataFile.name).substr(FileHeader::kBytes));
  block.bytes().at(block.bytes().find("\x12\x14\1") + 2) = '\xFF';
  block.end_piece();
  block.place(header.partition, FileHeader::kBytes);
  write_file(folder / kDataFile.name, header.encode(kDataFile) + block.bytes());

  EXPECT_THAT(verify_data_folder(database.settings.data_dir).faults,
              testing::ElementsAre(HasSubstr("data.hdx\" is damaged: it ends too soon")));
}

TEST(ForgedBlock, CannotAskForMoreMemoryThanItsFrameCouldFill) {
  constexpr uint32_t kClaimedBytes = 4'000'000'000;
  std::string frame("\x28\xB5\x2F\xFD\xA0");
  put_fixed(kClaimedBytes, frame);
  std::string block = "\7";
  put_packed(std::array<int64_t, 1>{kClaimedBytes}, block);
  put_varint(1, block);
  put_string(frame, block);
  EXPECT_THAT([&] { decode_block({block, nullptr, kText, 1}, select_all(1)); },
              is_found_damaged("wrong size"));
}

TEST(ValueCheck, PassesWhatWinnowWrites) {
  const auto samples = std::to_array<std::pair<Type, std::string_view>>({
      {kSmallInt, "-32768"},
      {kReal, "3.4028235e38"},
      {kNumeric, "-99999999999999999999999999999999999999e1000"},
      {kTimestamp, "294000-12-31 23:59:59.999999"},
      {kDate, "-infinity"},
      {kInet, "2001:db8::1/64"},
      {kCidr, "10/8"},
      {kBytea, "\\x00ff"},
      {kJsonb, R"({"": [-0.50, 0, null, true, {}], "b": "é", "aa": []})"},
      {kJsonb.array(), R"({1,NULL,"[]"})"},
      {kNumeric.array(), "{0,1.50}"},
      {kInterval.array(), "{1 day}"},
  });
  for (const auto& [type, text] : samples) {
    EXPECT_NO_THROW(require_well_formed(parse_value(text, type, TimeZone()))) << text;
  }
}

TEST(ValueCheck, RefusesWhatNoTextGives) {
  const auto bytes = std::to_array<std::pair<Type, std::string_view>>({
      {kText, "\xC3"},
      {kVarchar, "a\0"sv},
      {kUuid, "short"},
      {kInet, ""},
      {kInet, "\4\1\2\3\4\x21"},
      {kInet, "\4\1\2\3\4\x08"},
      {kCidr, "\4\1\0\0\0\x08\1\2\3\4"sv},
      {kInterval, "\x11"},
      {kJsonb, ""},
      {kJsonb, "\x12"},
      {kJsonb, "\x12\x06"},
      {kJsonb, "\x12\x02-"},
      {kJsonb, "\x12\x14\xFF"},
      {kJsonb, "\x12\x04"},
      {kJsonb, "\x12\x14\1\x09\0"sv},
      {kJsonb, "\x12\x15\2\1\2\3\4zy\0\0"sv},
      {kText.array(), "\x83"},
      {kText.array(), "\x87\x09z"},
      {kUuid.array(), "\x88\2z"},
      {kNumeric.array(), "\x85\1"},
  });
  std::vector<Value> values = {Value::of(kSmallInt, int64_t{32768}),
                               Value::of(kDate, int64_t{1} << 40),
                               Value::of(kTimestampTz, INT64_MAX - 1), Value::of(kReal, 0.1),
                               Value::of(kNumeric, Decimal{~(Int128{1} << 127), 0})};
  for (const auto& [type, content] : bytes) {
    values.push_back(Value::of(type, content));
  }
  for (size_t index = 0; index < values.size(); ++index) {
    EXPECT_THAT([&] { require_well_formed(Vector::constant(values[index], 1)); },
                is_found_damaged(""))
        << index;
  }
}

}  // namespace
}  // namespace winnow
