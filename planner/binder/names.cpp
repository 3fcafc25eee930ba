#include "planner/binder/names.h"

#include <algorithm>

#include "core/text.h"

namespace winnow {
namespace {

constexpr const char* kWhereToLook = "system.tables and system.columns list what there is.";

std::string spell(const ast::QualifiedName& name) {
  std::string text;
  for (const ast::Name& part : name) {
    text += (text.empty() ? "" : ".") + part.text;
  }
  return quote_for_message(text);
}

/// Empty if the name gives none.
std::string_view schema_of(const ast::QualifiedName& name) {
  if (name.size() > 3 || (name.size() == 3 && name.front().text != "winnow")) {
    throw not_supported("a name in another database").at(name.front().offset);
  }
  const std::string_view schema = name.size() > 1 ? name[name.size() - 2].text : std::string_view();
  if (schema == "pg_catalog" || schema == "information_schema") {
    throw not_supported(fmt::format("the schema {}", schema))
        .at(name.front().offset)
        .with_hint(kWhereToLook);
  }
  return schema;
}

}  // namespace

bool is_in_system_schema(const ast::QualifiedName& name) {
  return schema_of(name) == kSystemSchema;
}

const std::string& table_name_of(const ast::QualifiedName& name) {
  const std::string_view schema = schema_of(name);
  if (schema == kSystemSchema) {
    throw Error(sqlstate::kInsufficientPrivilege, "the schema system is read-only")
        .at(name.front().offset);
  }
  if (!schema.empty() && schema != "public") {
    throw Error(sqlstate::kInvalidSchemaName, "schema {} does not exist", quote_for_message(schema))
        .at(name.front().offset);
  }
  return name.back().text;
}

std::shared_ptr<const Table> resolve_table(const ast::QualifiedName& name,
                                           const Snapshot& snapshot) {
  const std::string_view schema = schema_of(name);
  const bool may_exist = schema.empty() || schema == "public" || schema == kSystemSchema;
  auto table = may_exist ? snapshot.find(table_name_of(name)) : nullptr;
  if (table) {
    return table;
  }

  const std::string& wanted = name.back().text;
  if (schema.empty() && wanted.starts_with("pg_")) {
    throw not_supported("the schema pg_catalog").at(name.front().offset).with_hint(kWhereToLook);
  }
  for (const auto& [other, unused] : snapshot.tables) {
    if (may_exist && equals_ignoring_case(other, wanted)) {
      throw no_such_table(name).with_hint(
          fmt::format("Perhaps you meant {}, in double quotes.", quote_for_message(other)));
    }
  }
  throw no_such_table(name);
}

Error no_such_table(const ast::QualifiedName& name) {
  return Error(sqlstate::kUndefinedTable, "relation {} does not exist", spell(name))
      .at(name.front().offset);
}

std::optional<size_t> find_column(const ast::Name& name, std::span<const Variable> columns) {
  auto found = std::ranges::find(columns, name.text, &Variable::name);
  if (found == columns.end() && !name.quoted) {
    const auto alike = [&](const Variable& column) {
      return equals_ignoring_case(column.name, name.text);
    };
    if (std::ranges::count_if(columns, alike) > 1) {
      throw Error(sqlstate::kAmbiguousColumn, "column reference {} is ambiguous",
                  quote_for_message(name.text))
          .at(name.offset)
          .with_hint("Several columns differ only in case. Put the name in double quotes.");
    }
    found = std::ranges::find_if(columns, alike);
  }
  return found == columns.end() ? std::nullopt : std::optional<size_t>(found - columns.begin());
}

const Variable& Scope::resolve(const ast::QualifiedName& name) const {
  if (name.size() > 1) {
    require_table(name[name.size() - 2]);
  }
  if (name.size() > 2 && name[name.size() - 3].text != "public" &&
      name[name.size() - 3].text != kSystemSchema) {
    throw no_such_table({name.begin(), name.end() - 1});
  }
  const std::optional<size_t> position = find_column(name.back(), columns);
  if (!position) {
    throw Error(sqlstate::kUndefinedColumn, "column {} does not exist", spell(name))
        .at(name.front().offset);
  }
  return columns[*position];
}

void Scope::require_table(const ast::Name& qualifier) const {
  if (qualifier.text != table_name) {
    throw Error(sqlstate::kUndefinedTable, "missing FROM-clause entry for table {}",
                quote_for_message(qualifier.text))
        .at(qualifier.offset);
  }
}

}  // namespace winnow
