#include "storage/encoding/block_screen.h"

#include <algorithm>
#include <random>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/vector/vector_builder.h"
#include "tests/support/test_database.h"

namespace winnow {
namespace {

/// Each `x` of a form is a hex digit, and each `#` any byte.
std::string draw_of_form(std::string_view form, std::mt19937_64& random) {
  std::string value(form);
  for (char& c : value) {
    c = c == 'x' ? "0123456789abcdef"[random() % 16] : c == '#' ? static_cast<char>(random()) : c;
  }
  return value;
}

/// Returns whether the screen could be used. If so, it must have kept the rows of the keys, and
/// few others.
bool screens(std::string_view form, size_t key_count, size_t one_row_in, size_t entry_count = 200) {
  constexpr size_t kRows = 1000;
  std::mt19937_64 random(form.size() + key_count);
  std::vector<std::string> entries;
  VectorBuilder builder(kBytea);
  TailScreen screen(5000);
  for (size_t entry = 0; entry < entry_count; ++entry) {
    builder.append_value(
        Value::of(kBytea, std::string_view(entries.emplace_back(draw_of_form(form, random)))));
    if (entry < key_count) {
      screen.add(entries.back());
    }
  }
  std::vector<int64_t> codes(kRows);
  std::ranges::generate(codes, [&] { return random() % entry_count; });
  std::string block;
  put_dictionary(builder.finish(), codes, block);

  Selection rows = select_all(kRows);
  keep_rows(rows, [&](uint32_t row) { return row % one_row_in == 0; });
  Selection expected = rows;
  if (!screen_block({block, nullptr, kBytea, kRows}, {.tails = &screen}, rows)) {
    EXPECT_EQ(rows, expected) << form;
    return false;
  }
  const std::set keys(entries.begin(), entries.begin() + static_cast<ptrdiff_t>(key_count));
  keep_rows(expected, [&](uint32_t row) { return keys.contains(entries[codes[row]]); });
  EXPECT_TRUE(std::ranges::includes(rows, expected)) << form;
  EXPECT_LE(rows.size(), expected.size() + 10) << form;
  return true;
}

TEST(TailScreens, KeepTheRowsOfTheKeysWithoutDecoding) {
  for (const char* form : {"xxxxxxxxxxxxxxxx", "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
                           "req-xx-xxxxxxxxxxxxxxxx", "##-xxxxxxxxxxxxxxxxxx", "################",
                           "4#### ", "--##-", "##--------###--", "##########-"}) {
    for (const size_t key_count : {0, 1, 4, 5, 20}) {
      EXPECT_TRUE(screens(form, key_count, 1)) << form;
      EXPECT_TRUE(screens(form, key_count, 3)) << form;
      EXPECT_TRUE(screens(form, key_count, 1, 300)) << form;
    }
  }
}

TEST(TailScreens, DeclineWhereTailsAreScatteredOrSayLittle) {
  for (const char* form : {"xxxxxxxxxxxxxxx", "xxxxxxxxxxxxxxxxx", "xxxxxxxxxxxxxxxx-",
                           "xxxxxxxx-xxxxxxxxxxxx", "##-##", "####--------"}) {
    EXPECT_FALSE(screens(form, 2, 1)) << form;
  }
  EXPECT_FALSE(screens("########", 100, 1));
}

TEST(BitmapScreens, KeepExactlyTheKeysOrDeclineValuesThatAreFarFromThem) {
  constexpr int64_t kWord = int64_t{1} << 32;
  constexpr uint32_t kSize = 500;
  std::mt19937_64 random(1);
  for (const int64_t least : {int64_t{-200}, 5 * kWord - 100, INT64_MIN + 2 * kWord}) {
    DenseBitmap bitmap(least, kSize);
    for (int64_t offset = 0; offset < kSize; offset += 3) {
      bitmap.add(least + offset);
    }
    bitmap.add_null();
    for (const int64_t shift : {int64_t{0}, kWord / 4, -kWord / 4, kWord, -kWord}) {
      for (const size_t one_row_in : {1, 3}) {
        VectorBuilder builder(kBigInt);
        for (size_t row = 0; row < 1000; ++row) {
          builder.append(least + static_cast<int64_t>(random() % 900) - 200 +
                         (row % 2 == 0 ? shift : 0));
        }
        const Vector values = builder.finish();
        std::string block;
        put_values(values, block);

        Selection rows = select_all(values.size());
        keep_rows(rows, [&](uint32_t row) { return row % one_row_in == 0; });
        Selection expected = rows;
        keep_rows(expected, [&](uint32_t row) {
          const int64_t offset = values.reader<int64_t>()[row] - least;
          return offset >= 0 && offset < kSize && offset % 3 == 0;
        });
        const bool is_screened =
            screen_block({block, nullptr, kBigInt, values.size()}, {.integers = &bitmap}, rows);
        if (std::abs(shift) != kWord / 4) {
          EXPECT_EQ(is_screened, shift == 0) << shift;
        }
        if (!is_screened) {
          bitmap.keep(values, rows);
        }
        EXPECT_EQ(rows, expected) << least << " and " << shift;
      }
    }
  }
}

TEST(BlockScreens, ChangeNoAnswerOfAJoin) {
  TestDatabase database(settings_without_merges());
  database.run(
      "CREATE TABLE t AS SELECT g, CASE WHEN g % 9000 > 0 THEN md5((g / 5)::text) END AS id, "
      "'10.0.0.0'::inet + g / 5 * 7919 % 1000003 AS ip, md5((g / 5)::text)::uuid AS request, "
      "g * 7919 % 1000003 - 500000 AS n "
      "FROM generate_series(0, 59999) g");
  database.run("CREATE TABLE keys AS SELECT id, ip, request, n FROM t WHERE g % 310 = 0");
  database.run("DELETE FROM t WHERE g % 13 = 0 AND g > 30000");
  for (const char* column : {"id", "ip", "request", "n"}) {
    const std::string join = fmt::format(
        "SELECT count(*), sum(g), max(t.{0}::text) FROM t JOIN keys USING ({0})", column);
    database.run("SET runtime_filter = on");
    const Outcome filtered = database.run(join);
    database.run("SET runtime_filter = off");
    EXPECT_EQ(filtered.answer(), database.run(join).answer()) << column;
    EXPECT_GT(filtered.funnel.rows_pruned_by_runtime_filter, 50'000) << column;
  }
}

}  // namespace
}  // namespace winnow
