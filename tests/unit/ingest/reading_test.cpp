#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/limits.h"
#include "core/text.h"
#include "server/ingest/chunk_cutter.h"
#include "server/ingest/file_layout.h"

namespace winnow {
namespace {

using Lines = std::vector<std::string>;

FileLayout two_cells(bool is_spaced = false) {
  return {.csv = CsvDialect{',', is_spaced}, .names = {"a", "b"}, .header_line = std::nullopt};
}

/// Each row as "LINE: name=<text> ...", and last the SQLSTATE and message of any error.
Lines read_pieces(const std::vector<std::string_view>& pieces, const FileLayout& layout,
                  size_t chunk_rows) {
  Lines rows;
  const auto read_chunk = [&](const Chunk& chunk) {
    const std::unique_ptr<RowReader> reader = open_reader(chunk, layout);
    for (std::vector<Field> fields; reader->next(fields);) {
      std::string& row = rows.emplace_back(fmt::format("{}:", reader->line()));
      for (const Field& field : fields) {
        row += field.kind == FieldKind::kNull ? fmt::format(" {}=NULL", field.name)
                                              : fmt::format(" {}=<{}>", field.name, field.text);
      }
    }
  };

  ChunkCutter cutter(layout.csv, chunk_rows);
  try {
    for (std::string_view piece : pieces) {
      while (const std::optional<Chunk> chunk = cutter.consume(piece)) {
        read_chunk(*chunk);
      }
    }
    read_chunk(cutter.finish());
  } catch (const Error& error) {
    rows.push_back(fmt::format("{} {}", error.state().code, error.message()));
  }
  return rows;
}

Lines read_whole(std::string_view text, const FileLayout& layout = {}) {
  return read_pieces({text}, layout, ChunkCutter::kChunkRows);
}

void expect_at_every_cut(std::string_view text, const FileLayout& layout, const Lines& expected) {
  for (size_t cut = 0; cut <= text.size(); ++cut) {
    for (const size_t chunk_rows : {1, 2, 100}) {
      ASSERT_EQ(read_pieces({text.substr(0, cut), text.substr(cut)}, layout, chunk_rows), expected)
          << "cut at " << cut << ", in chunks of " << chunk_rows;
    }
  }
}

TEST(CsvReader, ReadsTheSameRowsWhereverTheInputIsCut) {
  expect_at_every_cut(
      "1,plain\r\n\r\n\"two\nlines\",\"say \"\"hi\"\"\"\n,\"\"\n , \n5\" "
      "disk,é\n\"\"\"\",\"a,\r\n\"",
      two_cells(),
      {"1: a=<1> b=<plain>", "3: a=<two\nlines> b=<say \"hi\">", "5: a=NULL b=<>",
       "7: a=<5\" disk> b=<é>", "8: a=<\"> b=<a,\r\n>"});
}

TEST(CsvReader, DropsOneSpaceAfterEachDelimiterOfASpacedFile) {
  expect_at_every_cut("1, \"x,\ny\"\n2,  z\"\n3, \n", two_cells(true),
                      {"1: a=<1> b=<x,\ny>", "3: a=<2> b=< z\">", "4: a=<3> b=NULL"});
}

TEST(JsonLinesReader, ReadsTheSameRowsWhereverTheInputIsCut) {
  expect_at_every_cut(
      R"({"a":1.50,"b" : "x" , "c":null})"
      "\r\n\n"
      R"( {"k\u00e9y":"\"\n\ud83d\ude00","n": {"x":[1,"]",{}]} ,"t":true} )"
      "\n{}\n"
      R"({"big":123456789012345678901234567890,"far":1e999,"list":[]})",
      {},
      {"1: a=<1.50> b=<x> c=NULL", "3: kéy=<\"\n😀> n=<{\"x\":[1,\"]\",{}]}> t=<true>",
       "4:", "5: big=<123456789012345678901234567890> far=<1e999> list=<[]>"});
}

TEST(CsvReader, NamesTheLineAndColumnOfAMalformedRow) {
  for (const auto& [row, error] : std::vector<std::pair<std::string, std::string>>{
           {"1", R"(22P04 line 2: missing data for column "b")"},
           {"1,2,3", "22P04 line 2: the row has 3 cells"},
           {"1,\"open\n", R"(22P04 line 2, column "b": the quoted cell is never closed)"},
           {"\"x\"y,2", R"(22P04 line 2, column "a": text follows the closing quote)"},
           {"1,2\r3,4", R"(22P04 line 2, column "b": a carriage return)"},
           {"1,caf\xE9", R"(22021 line 2, column "b")"},
           {std::string("1,\0", 3), R"(22021 line 2, column "b")"},
           {std::string(2000, ','), "54011 line 2"}}) {
    const Lines rows = read_whole("0,0\n" + row, two_cells());
    EXPECT_TRUE(rows.back().starts_with(error)) << rows.back();
  }
}

TEST(JsonLinesReader, RefusesWhatIsNotOneValidObject) {
  for (const std::string line : {R"({"a":tru})",
                                 R"({"a":01})",
                                 R"({"a":1.})",
                                 R"({"a":NaN})",
                                 R"({"a":1,})",
                                 R"({"a"})",
                                 R"({"a":})",
                                 R"({"a":"cut)",
                                 R"({"a":{"b":1})",
                                 R"({"a":[1,2})",
                                 R"({"a":{"b":tru}})",
                                 R"({"a":1}{"a":2})",
                                 R"({"a":"b":1},"c":2})",
                                 R"({"a":1 2})",
                                 R"({"a":"\q"})",
                                 R"({"a":["\ud800"]})",
                                 "{\"a\":\"\t\"}",
                                 "{a:1}",
                                 "[1]",
                                 "7",
                                 "text"}) {
    const Lines rows = read_whole("{}\n" + line + "\n{}");
    ASSERT_EQ(rows.size(), 2U) << line;
    EXPECT_TRUE(rows.back().starts_with("22P04 line 2")) << rows.back();
  }
}

TEST(JsonLinesReader, RefusesTextThatCannotBeStored) {
  for (const std::string line :
       {R"({"a":"\u0000"})", R"({"\u0000":1})", R"({"a":["\u0000"]})", "{\"a\":\"\xFF\"}"}) {
    EXPECT_TRUE(read_whole(line).back().starts_with("22021 line 1")) << line;
  }
  EXPECT_TRUE(read_whole(R"({"a":"\udc00"})").back().starts_with("22"));
}

TEST(JsonLinesReader, LimitsNesting) {
  const auto nested = [](size_t depth) {
    return "{\"a\":" + std::string(depth, '[') + std::string(depth, ']') + "}";
  };
  EXPECT_TRUE(read_whole(nested(limits::kMaxJsonDepth)).back().starts_with("1: a=<[["));
  EXPECT_TRUE(read_whole(nested(100'000)).back().starts_with("54000 line 1"));
}

TEST(ChunkCutter, RefusesALongRowBeforeItEndsAndKeepsTheRowsBeforeIt) {
  ChunkCutter cutter(CsvDialect{});
  const std::string text = "1,2\n3,\"" + std::string(limits::kMaxRowBytes, 'x');
  std::string_view rest = text;
  try {
    cutter.consume(rest);
    FAIL() << "the row was taken";
  } catch (const Error& error) {
    EXPECT_EQ(error.state(), sqlstate::kProgramLimitExceeded);
    EXPECT_TRUE(error.message().starts_with("line 2: ")) << error.message();
  }
  EXPECT_EQ(cutter.take_whole_rows().text(), "1,2\n");
}

TEST(ChunkCutter, AgreesWithTheReaderOnRandomCsv) {
  constexpr std::string_view kAlphabet = "\"\",,\n\nx\r ";
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    std::vector<std::string_view> bytes;
    while (text.size() < 12) {
      bytes.push_back(kAlphabet.substr(random() % kAlphabet.size(), 1));
      text += bytes.back();
    }
    const FileLayout layout = two_cells(round % 2 == 0);
    const Lines rows = read_whole(text, layout);
    ASSERT_EQ(read_pieces(bytes, layout, 1), rows) << text;
    ASSERT_EQ(read_pieces({text}, layout, 1), rows) << text;
  }
}

TEST(JsonLinesReader, GivesValidTextOrAnErrorForDamagedLines) {
  constexpr std::string_view kDamage = "{}[]\",:\\ 0eu\xC3";
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string line = R"({"a":"x\u00e9","b":{"c":[1,true,{"d":null}]},"e":-1.5e3})";
    for (int change = 0; change < 2; ++change) {
      line[random() % line.size()] = kDamage[random() % kDamage.size()];
    }
    const std::string outcome = read_whole(line).back();
    ASSERT_TRUE(outcome.starts_with("1:") || outcome.starts_with("22")) << outcome;
    ASSERT_EQ(find_invalid_text(outcome), std::string_view::npos) << line;
  }
}

TEST(DetectLayout, FindsTheDialect) {
  for (const auto& [text, dialect] : std::vector<std::pair<std::string, std::optional<CsvDialect>>>{
           {"\xEF\xBB\xBF\n {\"a\":1}\n", std::nullopt},
           {"cut\":1}\n{\"a\":1}\n{\"a\":2}\n", std::nullopt},
           {"a,b\n1,x;y;z\n", CsvDialect{','}},
           {"a, b\n1, x\n", CsvDialect{',', true}},
           {"a, b\n1,x\n", CsvDialect{','}},
           {"a;b\n1,5;2,5\n", CsvDialect{';'}},
           {"\"a,b,c\"|d\n\"1,2,3\"|4\n", CsvDialect{'|'}},
           {"x, y, z\t1\nu, v, w\t2\n", CsvDialect{'\t'}},
           {"Title\na;b\n1;2\n", CsvDialect{';'}},
           {"[info] started\n", CsvDialect{','}}}) {
    EXPECT_EQ(detect_layout(text, std::nullopt).csv, dialect) << text;
  }
}

}  // namespace
}  // namespace winnow
