#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "functions/function_table.h"
#include "tests/support/test_database.h"

// Writes docs/functions.md from the function table.

namespace winnow {
namespace {

constexpr std::string_view kIntroduction = R"(# Functions and operators

These give the answers and errors of PostgreSQL 15 under the C collation, with
[a few differences](function-differences.md). `T` stands for each of the types listed after it. In one
call, every `anyelement` and the elements of every `anyarray` have one type. A function that returns
`setof` makes rows.

This page is written from the function table by `WINNOW_UPDATE_DOCS=1 ./run test unit`.
)";

using Signatures = std::vector<const Function*>;

/// A map that keeps its keys in the order in which they came.
template <typename Key, typename Members>
struct Groups : std::vector<std::pair<Key, Members>> {
  Members& operator[](const Key& key) {
    const auto found = std::ranges::find(*this, key, &std::pair<Key, Members>::first);
    return found != this->end() ? found->second : this->emplace_back(key, Members()).second;
  }
};

std::string spell(Type type) {
  return type.element().is_time() || type.element() == kVarchar
             ? fmt::format("{}{}", type.short_name(), type.is_array ? "[]" : "")
             : type.name();
}

bool is_start_of(const Function& shorter, const Function& longer) {
  return shorter.result == longer.result && shorter.parameters.size() < longer.parameters.size() &&
         std::equal(shorter.parameters.begin(), shorter.parameters.end(),
                    longer.parameters.begin()) &&
         !is_operator(shorter.name);
}

/// With T in place of `variable`, and brackets around what other signatures leave out.
std::string spell(const Function& function, const Signatures& others, Type variable) {
  const auto name_of = [&](Type type) { return type == variable ? "T" : spell(type); };
  std::vector<std::string> types(function.parameters.size());
  std::ranges::transform(function.parameters, types.begin(), name_of);

  std::string result = name_of(function.result);
  if (function.columns.size() > 1) {
    result.clear();
    for (const Function::Column& column : function.columns) {
      result +=
          fmt::format("{}{} {}", result.empty() ? "(" : ", ", column.name, spell(column.type));
    }
    result += ')';
  }
  result = fmt::format(" → {}{}", function.returns_set() ? "setof " : "", result);

  if (is_operator(function.name)) {
    return fmt::format("{}{} {}{}", types.size() == 2 ? types.front() + ' ' : "", function.name,
                       types.back(), result);
  }
  if (function.is_ordered_set) {
    return fmt::format("{}({}) WITHIN GROUP (ORDER BY {}){}", function.name,
                       types.size() == 2 ? types.front() : "", types.back(), result);
  }

  std::string list;
  std::string closers;
  for (size_t index = 0; index < types.size(); ++index) {
    const bool is_optional = std::ranges::any_of(others, [&](const Function* other) {
      return other->parameters.size() == index && is_start_of(*other, function);
    });
    list += is_optional ? (index == 0 ? "[" : " [") : "";
    list += (index == 0 ? "" : ", ") + types[index];
    closers += is_optional ? "]" : "";
  }
  return fmt::format("{}({}{}{}){}{}", function.name, list, function.is_variadic ? ", ..." : "",
                     closers, function.is_window() ? " OVER (...)" : "", result);
}

/// Signatures that differ only in their first parameter's type share a line.
std::string spell_all(const Signatures& signatures) {
  Groups<std::string, Signatures> shapes;
  for (const Function* function : signatures) {
    if (std::ranges::any_of(signatures,
                            [&](auto* other) { return is_start_of(*function, *other); })) {
      continue;
    }
    const Type first = function->parameters.empty() ? kUnknown : function->parameters.front();
    shapes[spell(*function, signatures, first)].push_back(function);
  }

  std::vector<std::string> lines;
  for (const auto& [shape, functions] : shapes) {
    if (functions.size() == 1) {
      lines.push_back(fmt::format("`{}`", spell(*functions.front(), signatures, kUnknown)));
      continue;
    }
    lines.push_back(fmt::format("`{}` for ", shape));
    for (const Function* function : functions) {
      lines.back() += (function == functions.front() ? "" : ", ") + spell(function->parameters[0]);
    }
  }
  return fmt::to_string(fmt::join(lines, "<br>"));
}

std::string escape_bars(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += c == '|' ? "\\|" : std::string(1, c);
  }
  return escaped;
}

std::string write_reference() {
  const std::vector<Function> functions = list_functions();
  Groups<std::string_view, Groups<std::pair<std::string_view, std::string_view>, Signatures>>
      topics;
  for (const Function& function : functions) {
    if (!function.summary.empty()) {
      topics[function.topic][{function.name, function.summary}].push_back(&function);
    }
  }

  std::string page(kIntroduction);
  for (const auto& [topic, entries] : topics) {
    page += fmt::format("\n## {}\n\n| Signature | Result |\n| --- | --- |\n", topic);
    for (const auto& [entry, signatures] : entries) {
      page += fmt::format("| {} | {} |\n", escape_bars(spell_all(signatures)),
                          escape_bars(entry.second));
    }
  }
  return page;
}

TEST(FunctionReference, IsUpToDate) {
  const std::filesystem::path path = WINNOW_SOURCE_DIR "/docs/functions.md";
  if (std::getenv("WINNOW_UPDATE_DOCS") != nullptr) {
    write_file(path, write_reference());
  }
  EXPECT_TRUE(read_file(path) == write_reference())
      << "docs/functions.md is stale. Run: WINNOW_UPDATE_DOCS=1 ./run test unit";
}

TEST(FunctionTable, HasNoSignatureTwice) {
  for (const Function& function : list_functions()) {
    EXPECT_EQ(std::ranges::count(find_functions(function.name), function.parameters,
                                 &Function::parameters),
              1)
        << function.name;
  }
}

TEST(FunctionTable, HintsAtAMisspeltName) {
  TestDatabase database;
  EXPECT_EQ(database.attempt("SELECT split_prat('a', ',', 1)").error.value().hint(),
            "Perhaps you meant the function \"split_part\".");
}

}  // namespace
}  // namespace winnow
