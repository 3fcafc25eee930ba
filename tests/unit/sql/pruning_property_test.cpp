// Random tables and predicates must give the same rows with all of the funnel, with none of it, and
// from a model that knows nothing of partitions. WINNOW_TEST_SEEDS=N runs N seeds.

#include <algorithm>
#include <functional>
#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/test_database.h"

namespace winnow {
namespace {

/// The model holds each value as its rank among its type's values, so it needs no types of its own.
struct Domain {
  const char* type;
  std::string (*spell)(int rank);
};

constexpr int kRanks = 200;

const std::vector<Domain>& domains() {
  static const std::vector<Domain> all = {
      {"smallint", [](int rank) { return std::to_string((rank - 100) * 300); }},
      {"integer", [](int rank) { return std::to_string(rank); }},
      {"bigint", [](int rank) { return std::to_string((rank - 100) * 92'000'000'000'000'001); }},
      {"double precision",
       [](int rank) { return rank == kRanks - 1 ? "NaN" : fmt::format("{}", (rank - 50) / 4.0); }},
      {"text", [](int rank) { return rank == 0 ? "" : fmt::format("{:04x}", rank); }},
      {"text",
       [](int rank) {
         return fmt::format("{}{:03}{}", std::string(70, 'p'), rank, std::string(rank % 5, '!'));
       }},
      {"text NOT INDEXED", [](int rank) { return fmt::format("é{:03}", rank); }},
      {"uuid",
       [](int rank) {
         return fmt::format("{:02x}000000-0000-4000-8000-0000000000{:02x}", rank, rank * 7 % 256);
       }},
      {"inet",
       [](int rank) {
         return fmt::format(fmt::runtime(rank < 100 ? "10.0.{}.1" : "2001:db8::{:x}"), rank);
       }},
      {"timestamptz",
       [](int rank) { return fmt::format("2026-01-01 00:{:02}:{:02}Z", rank / 60, rank % 60); }},
  };
  return all;
}

using Cell = std::optional<int>;
using Row = std::vector<Cell>;
using Truth = std::optional<bool>;

struct Predicate {
  std::string sql;
  std::function<Truth(const Row&)> test;
};

Truth negation(Truth value) {
  return value ? Truth(!*value) : std::nullopt;
}

Truth either(Truth left, Truth right) {
  if (left == true || right == true) {
    return true;
  }
  return left && right ? Truth(false) : std::nullopt;
}

Truth both(Truth left, Truth right) {
  return negation(either(negation(left), negation(right)));
}

Truth compare_cells(Cell left, std::string_view op, Cell right) {
  if (!left || !right) {
    return std::nullopt;
  }
  const auto has = [&](char c) { return op.find(c) != std::string_view::npos; };
  return (has('<') && *left < *right) || (has('=') && *left == *right) ||
         (has('>') && *left > *right);
}

class Trial {
 public:
  explicit Trial(uint64_t seed) : random_(seed) {
    std::string definition = "CREATE TABLE t (id integer";
    for (int column = below(4); column >= 0; --column) {
      columns_.push_back(&domains()[below(static_cast<int>(domains().size()))]);
      definition += fmt::format(", c{} {}", columns_.size() - 1, columns_.back()->type);
    }
    database_.run(definition + ")");
    for (int insert = below(10); insert >= 0; --insert) {
      insert_rows();
    }
  }

  /// Returns what the funnel did.
  FunnelCounters check_a_predicate() {
    parameters_.clear();
    const Predicate predicate = make_predicate(3);
    std::vector<std::string> expected;
    for (size_t id = 0; id < rows_.size(); ++id) {
      if (predicate.test(rows_[id]) == true) {
        expected.push_back(std::to_string(id));
      }
    }

    const std::string sql = "SELECT id FROM t WHERE " + predicate.sql + " ORDER BY id";
    SCOPED_TRACE(fmt::format("{} with [{}]", sql, fmt::join(parameters_, ", ")));
    const Outcome pruned = database_.run(sql, parameters_);
    EXPECT_EQ(pruned.rows, expected);
    for (const char* change :
         {"SET partition_bloom_pruning = off", "SET disabled_rules = 'extract_keys'"}) {
      database_.run(change);
      EXPECT_EQ(database_.run(sql, parameters_).rows, expected) << change;
    }
    database_.run("RESET ALL");
    return pruned.funnel;
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  /// Each insert has its own format, filters and blocks, and its own spread of values.
  void insert_rows() {
    Settings settings = database_.settings;
    settings.partition_bloom.enabled = below(4) > 0;
    settings.partition_bloom.false_rate_pct = below(2) == 0 ? 1 : 60;
    settings.storage.block_rows = size_t{1} << below(7);
    settings.storage.max_partition_rows = 20 + below(200);
    database_.engine().replace_settings(settings);

    const int spread = 1 + below(below(2) == 0 ? 5 : kRanks);
    const int lowest = below(kRanks - spread + 1);
    const int null_percent = std::array{0, 0, 20, 95}[below(4)];
    std::vector<std::string> tuples;
    for (int remaining = below(150); remaining >= 0; --remaining) {
      std::string tuple = "(" + std::to_string(rows_.size());
      Row& row = rows_.emplace_back();
      for (size_t column = 0; column < columns_.size(); ++column) {
        row.push_back(below(100) < null_percent ? Cell() : lowest + below(spread));
        tuple += ", " + literal(column, row.back());
      }
      tuples.push_back(tuple + ")");
    }
    database_.run(fmt::format("INSERT INTO t VALUES {}", fmt::join(tuples, ", ")));
  }

  std::string literal(size_t column, Cell cell) const {
    return cell ? "'" + columns_[column]->spell(*cell) + "'" : "NULL";
  }

  std::string parameter(std::string text) {
    parameters_.push_back(std::move(text));
    return fmt::format("${}", parameters_.size());
  }

  /// A literal, a parameter or, for an integer, a number of another type.
  std::string constant(size_t column, Cell cell) {
    const std::string_view type = columns_[column]->type;
    if (cell && below(4) == 0) {
      return parameter(columns_[column]->spell(*cell));
    }
    if (cell && type.find("int") != std::string_view::npos && below(2) == 0) {
      return columns_[column]->spell(*cell) + (below(2) == 0 ? ".0" : "");
    }
    return literal(column, cell);
  }

  Cell pick(size_t column) {
    if (below(2) == 0) {
      return rows_[below(static_cast<int>(rows_.size()))][column];
    }
    return below(kRanks);
  }

  Predicate make_predicate(int depth) {
    const int choice = depth == 0 ? 5 : below(9);
    if (choice >= 5) {
      const size_t column = below(static_cast<int>(columns_.size()));
      return below(3) == 0 ? make_list(column) : make_comparison(column);
    }
    const Predicate left = make_predicate(depth - 1);
    if (choice == 4) {
      return below(2) == 0 ? Predicate{"(NOT " + left.sql + ")",
                                       [=](const Row& row) { return negation(left.test(row)); }}
                           : Predicate{"(" + left.sql + " IS NOT TRUE)", [=](const Row& row) {
                                         return Truth(left.test(row) != true);
                                       }};
    }
    const Predicate right = make_predicate(depth - 1);
    const auto connect = choice < 2 ? both : either;
    return {fmt::format("({} {} {})", left.sql, choice < 2 ? "AND" : "OR", right.sql),
            [=](const Row& row) { return connect(left.test(row), right.test(row)); }};
  }

  Predicate make_comparison(size_t column) {
    const Cell key = pick(column);
    const std::string_view op =
        std::array{"=", "=", "=", "=", "<", "<=", ">", ">=", "<>"}[below(9)];
    switch (below(8)) {
      case 0:
        return {fmt::format("(c{} IS NULL)", column),
                [=](const Row& row) { return Truth(!row[column]); }};
      case 1:
        return {fmt::format("(c{} IS NOT DISTINCT FROM {})", column, constant(column, key)),
                [=](const Row& row) { return Truth(row[column] == key); }};
      case 2:
        return {fmt::format("({} {} c{})", constant(column, key), op, column),
                [=](const Row& row) { return compare_cells(key, op, row[column]); }};
      default:
        return {fmt::format("(c{} {} {})", column, op, constant(column, key)),
                [=](const Row& row) { return compare_cells(row[column], op, key); }};
    }
  }

  Predicate make_list(size_t column) {
    const bool as_array = below(2) == 0;
    std::vector<Cell> keys(1 + below(6));
    std::vector<std::string> items;
    for (Cell& key : keys) {
      key = pick(column);
      std::string item = as_array ? literal(column, key) : constant(column, key);
      std::ranges::replace(item, '\'', as_array ? '"' : '\'');
      items.push_back(item);
    }
    const std::string list = fmt::to_string(fmt::join(items, ","));
    return {
        fmt::format("(c{} {})", column,
                    as_array ? "= ANY(" + parameter("{" + list + "}") + ")" : "IN (" + list + ")"),
        [=](const Row& row) {
          Truth found = false;
          for (const Cell key : keys) {
            found = either(found, compare_cells(row[column], "=", key));
          }
          return found;
        }};
  }

  std::mt19937_64 random_;
  TestDatabase database_;
  std::vector<const Domain*> columns_;
  std::vector<Row> rows_;
  std::vector<std::string> parameters_;
};

TEST(PruningProperty, GivesTheRowsOfAPlainModel) {
  constexpr int kPredicatesPerSeed = 30;
  const char* requested = std::getenv("WINNOW_TEST_SEEDS");
  const uint64_t seeds = requested ? std::stoull(requested) : 25;

  FunnelCounters total;
  for (uint64_t seed = 1; seed <= seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Trial trial(seed);
    for (int round = 0; round < kPredicatesPerSeed; ++round) {
      total += trial.check_a_predicate();
    }
  }
  // Agreement would mean little if some step had never ruled anything out.
  EXPECT_GT(total.partitions_pruned_by_range, seeds);
  EXPECT_GT(total.partitions_pruned_by_bloom, seeds);
  EXPECT_GT(total.partitions_pruned_by_index, seeds);
  EXPECT_GT(total.rows_matched, seeds);
}

}  // namespace
}  // namespace winnow
