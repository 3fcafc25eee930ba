#include "storage/encoding/split_objects.h"

#include <algorithm>
#include <array>
#include <functional>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/jsonb/jsonb_text.h"
#include "core/vector/vector_builder.h"
#include "storage/encoding/block_codec.h"
#include "storage/encoding/block_tag.h"
#include "storage/encoding/bytes.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

using testing::HasSubstr;

/// Documents of one loose shape. A name is as common in each of them as in the next.
class Documents {
 public:
  explicit Documents(uint64_t seed) : seed_(seed), random_(seed) {}

  std::string draw_object(uint64_t place = 1, size_t depth = 0) {
    std::vector<std::string> members;
    for (size_t name = 0; name < kNames.size(); ++name) {
      std::mt19937_64 habit(seed_ + 1000 * (place * kNames.size() + name));
      const uint64_t percent = std::array{0, 0, 3, 40, 100, 100}[habit() % 6];
      if (random_() % 100 < percent) {
        members.push_back(fmt::format(R"("{}": {})", kNames[name],
                                      draw_value(habit(), place * kNames.size() + name, depth)));
      }
    }
    return fmt::format("{{{}}}", fmt::join(members, ", "));
  }

  static constexpr std::array kNames = {"", "a", "b", "0", "ab", "é", "long name"};

 private:
  std::string draw_value(uint64_t habit, uint64_t place, size_t depth) {
    constexpr size_t kMostDepth = 6;
    const uint64_t kind = habit % 9 == 8 ? random_() % 8 : habit % 9;
    switch (kind) {
      case 0:
        return fmt::format(R"("{:016x}")", random_());
      case 1:
        return std::array{"1", "1.0", "1.00", "-0.5", "null", "true", "\"\""}[random_() % 7];
      case 2:
        return fmt::format(R"([{{"a": {}}}, "a"])", random_() % 3);
      case 3:
        return fmt::format(R"("{}")", std::string(random_() % 300, 'x'));
      case 4:
        return std::to_string(random_() % 100'000);
      default:
        return depth < kMostDepth && random_() % (1 + depth / 2) == 0
                   ? draw_object(place, depth + 1)
                   : "{}";
    }
  }

  uint64_t seed_;
  std::mt19937_64 random_;
};

Value parse(std::string_view text) {
  return Value::of(kJsonb, Composite(parse_jsonb(text)));
}

std::string encode(const Vector& values) {
  std::string block;
  put_values(values, block);
  return block;
}

std::string stored_form(const Value& value) {
  return value.is_null() ? "NULL" : std::string(value.as<Composite>());
}

/// What narrow_to_member is to give, as JSON.
std::string narrow_slowly(Jsonb value, MemberPath path) {
  std::string text;
  if (path.empty()) {
    format_jsonb(value, text);
    return text;
  }
  if (const std::optional<Jsonb> member = value.find(path.front())) {
    return fmt::format(R"({{"{}": {}}})", path.front(), narrow_slowly(*member, path.subspan(1)));
  }
  const std::string name = fmt::format(R"("{}")", path.front());
  return jsonb_contains(value, Jsonb(parse(name).as<Composite>()), [] {}) ? name : "{}";
}

TEST(SplitObjects, GiveBackWholeDocumentsAndAnyMember) {
  size_t split_count = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Documents documents(seed);
    std::mt19937_64 random(seed);
    VectorBuilder builder(kJsonb);
    for (size_t row = 0; row < 150; ++row) {
      builder.append_value(seed % 3 == 0 && random() % 4 == 0 ? Value(kJsonb)
                                                              : parse(documents.draw_object()));
    }
    const Vector values = builder.finish();
    const std::string bytes = encode(values);
    split_count += bytes.front() == static_cast<char>(BlockTag::kSplit) ? 1 : 0;
    const EncodedBlock block{bytes, nullptr, kJsonb, values.size()};

    DecodedParts decoded;
    for (const uint64_t one_in : {1, 2, 30}) {
      Selection rows = select_all(values.size());
      keep_rows(rows, [&](uint32_t /*row*/) { return random() % one_in == 0; });
      const Vector whole = decode_block(block, rows);
      for (size_t index = 0; index < rows.size(); ++index) {
        ASSERT_EQ(stored_form(whole.value_at(index)), stored_form(values.value_at(rows[index])));
      }
      for (size_t trial = 0; trial < 20; ++trial) {
        std::vector<std::string> path(1 + random() % 3);
        std::ranges::generate(
            path, [&] { return Documents::kNames[random() % Documents::kNames.size()]; });
        const Vector narrow = decode_member(block, rows, path, decoded);
        ASSERT_EQ(narrow.size(), rows.size());
        for (size_t index = 0; index < rows.size(); ++index) {
          const Value value = values.value_at(rows[index]);
          ASSERT_EQ(stored_form(narrow.value_at(index)),
                    stored_form(value.is_null()
                                    ? value
                                    : parse(narrow_slowly(Jsonb(value.as<Composite>()), path))));
        }
      }
    }
  }
  EXPECT_GE(split_count, 20);
}

Vector documents_of(size_t count, const std::function<std::string(size_t)>& text_of) {
  VectorBuilder builder(kJsonb);
  for (size_t row = 0; row < count; ++row) {
    builder.append_value(parse(text_of(row)));
  }
  return builder.finish();
}

TEST(SplitObjects, ALabelComesAloneAndAsADictionary) {
  const Vector values = documents_of(100, [](size_t row) {
    return fmt::format(R"({{"n": {}, "zone": "{}"}})", row * row, row % 2 == 0 ? "east" : "west");
  });
  const std::string bytes = encode(values);
  DecodedParts decoded;
  const Vector zones = decode_member({bytes, nullptr, kJsonb, 100}, select_all(100),
                                     std::array<std::string, 1>{"zone"}, decoded);
  EXPECT_EQ(zones.entry_count(), 2);
  EXPECT_TRUE(zones.value_at(99) == parse(R"({"zone": "west"})"));
}

TEST(SplitObjects, KeepMembersOfEveryWidthAndBeyondTheMostThatAreSplit) {
  const Vector values = documents_of(40, [](size_t row) {
    std::string text = fmt::format(R"({{"big": "{}")", std::string(row * 2000, 'x'));
    for (size_t member = 0; member < 100; ++member) {
      text += fmt::format(R"(, "m{}": {})", member, row * member);
    }
    return text + '}';
  });
  const std::string bytes = encode(values);
  ASSERT_EQ(bytes.front(), static_cast<char>(BlockTag::kSplit));
  const Vector whole = decode_block({bytes, nullptr, kJsonb, 40}, select_all(40));
  for (size_t row = 0; row < 40; ++row) {
    ASSERT_EQ(stored_form(whole.value_at(row)), stored_form(values.value_at(row))) << row;
  }
}

std::string fault_of(const std::string& remainders, size_t levels) {
  std::string block = remainders;
  for (size_t level = 0; level < levels; ++level) {
    std::string outer{static_cast<char>(BlockTag::kSplit), '\0'};
    put_string(block, outer);
    block = outer;
  }
  try {
    decode_block({block, nullptr, kJsonb, 1}, select_all(1));
  } catch (const Error& error) {
    return error.message();
  }
  return "none";
}

TEST(SplitObjects, ThatAreForgedAreRefused) {
  const auto one = [](const Value& value) {
    VectorBuilder builder(kJsonb);
    builder.append_value(value);
    return encode(builder.finish());
  };
  EXPECT_EQ(fault_of(one(parse("{}")), kMostSplitLevels), "none");
  EXPECT_THAT(fault_of(one(parse("{}")), kMostSplitLevels + 1), HasSubstr("too deeply"));
  EXPECT_THAT(fault_of(one(parse("[]")), 1), HasSubstr("remainder"));
  EXPECT_THAT(fault_of(one(Value(kJsonb)), 1), HasSubstr("remainder"));
  EXPECT_THAT(fault_of(one(Value::of(kJsonb, Composite("\x12\x15\x7F"))), 1),
              HasSubstr("ends too soon"));
}

TEST(SplitObjects, ChangeNoAnswer) {
  constexpr std::array kForms = {
      "SELECT n, doc -> '{0}', doc ->> '{1}', doc -> '{0}' ->> '{1}' FROM {2} ORDER BY n",
      "SELECT n, doc #> '{{\"{0}\", \"{1}\"}}', doc['{1}'], doc -> '{0}' -> 0 FROM {2} ORDER BY n",
      "SELECT doc -> '{0}' ? '{1}', doc ? '{1}', count(*) FROM {2} GROUP BY 1, 2 ORDER BY 1, 2",
      "SELECT n, doc FROM {2} WHERE doc @> '{{\"{0}\": {{}}}}' OR doc ->> '{1}' = '1.0' ORDER BY n",
      "SELECT n FROM {2} WHERE NOT doc -> '{0}' @> '{{\"{1}\": 1}}' AND n % 3 = 0 ORDER BY n",
      "SELECT d ->> '{0}' FROM (SELECT doc AS d, n FROM {2} ORDER BY n DESC LIMIT 40) s ORDER BY n",
      "SELECT n, lag(doc ->> '{0}') OVER (ORDER BY doc -> '{1}', n), doc ? '{0}' FROM {2} ORDER BY "
      "n",
      "SELECT a.n, a.doc -> '{0}', b.doc -> '{0}' FROM {2} a LEFT JOIN {2} b "
      "ON a.n = b.n + 7 AND a.doc -> '{1}' = b.doc -> '{1}' ORDER BY 1",
  };
  Settings settings = settings_without_merges();
  settings.storage.block_rows = 64;
  for (uint64_t seed = 0; seed < 6; ++seed) {
    TestDatabase database(settings);
    Documents documents(seed);
    std::vector<std::string> rows = {"(1000, '[\"a\"]')", "(1001, '\"a\"')"};
    for (size_t n = 0; n < 300; ++n) {
      rows.push_back(n % 50 == 49 ? fmt::format("({}, NULL)", n)
                                  : fmt::format("({}, '{}')", n, documents.draw_object()));
    }
    // One row has its document as the default of an added column.
    const std::string first_row = documents.draw_object();
    database.run("CREATE TABLE split AS SELECT -1 AS n");
    database.run(fmt::format("ALTER TABLE split ADD doc jsonb DEFAULT '{}'", first_row));
    database.run(fmt::format("CREATE TABLE texts AS SELECT -1 AS n, '{}' AS doc", first_row));
    database.run("CREATE VIEW whole AS SELECT n, doc::jsonb AS doc FROM texts");
    for (const char* table : {"split", "texts"}) {
      database.run(fmt::format("INSERT INTO {} VALUES {}", table, fmt::join(rows, ", ")));
      database.run(fmt::format("DELETE FROM {} WHERE n % 17 = 5", table));
    }
    std::mt19937_64 random(seed);
    for (size_t trial = 0; trial < 3 * kForms.size(); ++trial) {
      const char* first = Documents::kNames[random() % Documents::kNames.size()];
      const char* second = Documents::kNames[random() % Documents::kNames.size()];
      const auto sql = [&](const char* table) {
        return fmt::format(fmt::runtime(kForms[trial % kForms.size()]), first, second, table);
      };
      ASSERT_EQ(database.run(sql("split")).rows, database.run(sql("whole")).rows)
          << seed << ": " << sql("split");
    }
  }
}

TEST(SplitObjects, DocumentsThatAreNotSplitAreNotHeldOnceForEachMember) {
  constexpr size_t kMembers = 30;
  std::vector<std::string> written;
  std::vector<std::string> read;
  for (size_t member = 0; member < kMembers; ++member) {
    written.push_back(fmt::format("'k{0}', md5((n * 100 + {0})::text)", member));
    read.push_back(fmt::format("count(doc ->> 'k{}')", member));
  }
  TestDatabase database;
  database.run(
      fmt::format("CREATE TABLE t AS SELECT n, CASE WHEN n % 2 = 0 THEN jsonb_build_object({0}) "
                  "ELSE jsonb_build_array({0}) END AS doc FROM generate_series(1, 600) n",
                  fmt::join(written, ", ")));
  database.run("SET spill = off");
  database.run("SET max_query_memory = '12MB'");
  EXPECT_THAT(database
                  .run(fmt::format("SELECT {} FROM (SELECT * FROM t ORDER BY n DESC LIMIT 500) s",
                                   fmt::join(read, " + ")))
                  .rows,
              testing::ElementsAre(std::to_string(250 * kMembers)));
}

TEST(SplitObjects, AreReadByTheMembersThatAQueryNames) {
  TestDatabase database;
  database.run("CREATE TABLE t (n integer, doc jsonb)");
  const auto scan_of = [&](const char* query) {
    return fmt::format("{}", fmt::join(database.run(std::string("EXPLAIN ") + query).rows, "\n"));
  };
  EXPECT_THAT(scan_of("SELECT doc #>> '{a,b}', doc -> 'a' -> 'b' FROM t WHERE doc ? 'c'"),
              HasSubstr("Scan t: doc -> 'c', doc -> 'a' -> 'b'\n"));
  EXPECT_THAT(scan_of("SELECT doc -> n, doc -> 'a' -> n FROM t WHERE n > 0"),
              HasSubstr("Scan t: n, doc, doc -> 'a'\n"));
}

}  // namespace
}  // namespace winnow
