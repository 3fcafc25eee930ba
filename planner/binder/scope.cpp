#include "planner/binder/scope.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/spelling.h"
#include "core/text.h"
#include "planner/binder/names.h"

namespace winnow {
namespace {

enum class Match : uint8_t { kExact, kAnyCase };

/// `found` is a match among other columns of the same level.
const Variable* find_match(const ast::Name& name, std::span<const Variable> columns, Match match,
                           const Variable* found = nullptr) {
  for (const Variable& column : columns) {
    if (match == Match::kExact ? column.name != name.text
                               : name.quoted || !equals_ignoring_case(column.name, name.text)) {
      continue;
    }
    if (found) {
      throw Error(sqlstate::kAmbiguousColumn, "column reference {} is ambiguous",
                  quote_for_message(name.text))
          .at(name.offset)
          .with_hint(found->name == column.name
                         ? ""
                         : "Several columns differ only in case. Put the name in double quotes.");
    }
    found = &column;
  }
  return found;
}

const Variable* find_match(const ast::Name& name, const Columns& columns, Match match) {
  return find_match(name, columns.hidden, match, find_match(name, columns.listed, match));
}

const Variable* find_by_id(const Columns& columns, uint32_t variable) {
  for (const std::vector<Variable>* list : {&columns.listed, &columns.hidden}) {
    if (const auto found = std::ranges::find(*list, variable, &Variable::id);
        found != list->end()) {
      return &*found;
    }
  }
  return nullptr;
}

const Names::Table* find_table(const Scope& innermost, std::string_view name) {
  for (const Scope* scope = &innermost; scope; scope = scope->outer) {
    const std::vector<Names::Table>& tables = scope->names.tables;
    if (const auto found = std::ranges::find(tables, name, &Names::Table::name);
        found != tables.end()) {
      return &*found;
    }
  }
  return nullptr;
}

std::string suggest_column(const Scope& innermost, const ast::Name& name) {
  std::vector<std::string_view> known;
  for (const Scope* scope = &innermost; scope; scope = scope->outer) {
    for (const Variable& column : scope->names.unqualified.listed) {
      known.push_back(column.name);
    }
  }
  if (const auto meant = closest_spelling(name.text, known)) {
    return fmt::format("Perhaps you meant the column {}.", quote_for_message(*meant));
  }
  return name.quoted ? "Double quotes are for names. Text goes in single quotes." : "";
}

}  // namespace

std::optional<size_t> find_column(const ast::Name& name, std::span<const Variable> columns) {
  for (const Match match : {Match::kExact, Match::kAnyCase}) {
    if (const Variable* found = find_match(name, columns, match)) {
      return found - columns.data();
    }
  }
  return std::nullopt;
}

void Names::add(Names other) {
  for (Table& table : other.tables) {
    if (std::ranges::count(tables, table.name, &Table::name) > 0) {
      throw Error(sqlstate::kDuplicateAlias, "table name {} specified more than once",
                  quote_for_message(table.name));
    }
    tables.push_back(std::move(table));
  }
  std::ranges::move(other.unqualified.listed, std::back_inserter(unqualified.listed));
  std::ranges::move(other.unqualified.hidden, std::back_inserter(unqualified.hidden));
}

bool Names::defines(uint32_t variable) const {
  return find_by_id(unqualified, variable) != nullptr ||
         std::ranges::any_of(tables, [&](const Table& table) {
           return find_by_id(table.columns, variable) != nullptr;
         });
}

std::string Names::spell(uint32_t variable) const {
  for (const Table& table : tables) {
    if (const Variable* column = find_by_id(table.columns, variable)) {
      return table.name + '.' + column->name;
    }
  }
  const Variable* column = find_by_id(unqualified, variable);
  return column ? column->name : "?column?";
}

const Variable* Scope::find(const ast::QualifiedName& name) const {
  const Names::Table* table = name.size() > 1 ? &resolve_table(name[name.size() - 2]) : nullptr;
  for (const Match match : {Match::kExact, Match::kAnyCase}) {
    for (const Scope* scope = this; scope; scope = table ? nullptr : scope->outer) {
      const Columns& columns = table ? table->columns : scope->names.unqualified;
      if (const Variable* found = find_match(name.back(), columns, match)) {
        return found;
      }
    }
  }
  return nullptr;
}

const Variable& Scope::resolve(const ast::QualifiedName& name) const {
  if (name.size() > 2 && name[name.size() - 3].text != "public" &&
      !is_system_schema(name[name.size() - 3].text)) {
    throw no_such_table({name.begin(), name.end() - 1});
  }
  if (const Variable* found = find(name)) {
    return *found;
  }
  if (name.size() == 1 && find_table(*this, name.front().text)) {
    throw not_supported("a whole row as a value").at(name.front().offset);
  }
  throw Error(sqlstate::kUndefinedColumn, "column {} does not exist", spell_qualified(name))
      .at(name.front().offset)
      .with_hint(suggest_column(*this, name.back()));
}

const Names::Table& Scope::resolve_table(const ast::Name& qualifier) const {
  if (const Names::Table* table = find_table(*this, qualifier.text)) {
    return *table;
  }
  std::vector<std::string> known;
  known.reserve(names.tables.size());
  for (const Names::Table& table : names.tables) {
    known.push_back(quote_for_message(table.name));
  }
  throw Error(sqlstate::kUndefinedTable, "missing FROM-clause entry for table {}",
              quote_for_message(qualifier.text))
      .at(qualifier.offset)
      .with_hint(known.empty() ? "" : fmt::format("Here there is {}.", fmt::join(known, ", ")));
}

}  // namespace winnow
