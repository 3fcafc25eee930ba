#include "planner/binder/names.h"

#include <vector>

#include "core/spelling.h"
#include "core/text.h"

namespace winnow {
namespace {

constexpr const char* kWhereToLook = "system.tables and system.columns list what there is.";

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
                                           const BindContext& context) {
  const Snapshot& snapshot = context.snapshot;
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
  std::vector<std::string_view> known;
  known.reserve(snapshot.tables.size());
  for (const auto& [other, unused] : snapshot.tables) {
    if (context.may_read(other)) {
      known.push_back(other);
    }
  }
  if (const auto meant = may_exist ? closest_spelling(wanted, known) : std::nullopt) {
    throw no_such_table(name).with_hint(
        fmt::format("Perhaps you meant {}{}.", quote_for_message(*meant),
                    to_lower(*meant) == *meant ? "" : ", in double quotes"));
  }
  throw no_such_table(name);
}

std::shared_ptr<const Table> resolve_base_table(const ast::QualifiedName& name,
                                                const Snapshot& snapshot) {
  std::shared_ptr<const Table> table = snapshot.find(table_name_of(name));
  if (!table) {
    throw no_such_table(name);
  }
  if (table->schema->view) {
    throw wrong_kind(*table->schema);
  }
  return table;
}

Error wrong_kind(const TableSchema& relation) {
  return Error(sqlstate::kWrongObjectType, "{} is not a {}", quote_for_message(relation.name),
               relation.view ? "table" : "view");
}

Error still_needed(std::string_view what, const TableSchema& view) {
  return Error(sqlstate::kDependentObjectsStillExist,
               "cannot drop {} because view {} depends on it", what, quote_for_message(view.name))
      .with_hint("Use DROP ... CASCADE to drop the dependent objects too.");
}

Error no_such_table(const ast::QualifiedName& name) {
  return Error(sqlstate::kUndefinedTable, "relation {} does not exist", spell_qualified(name))
      .at(name.front().offset);
}

std::string spell_qualified(const ast::QualifiedName& name) {
  std::string text;
  for (const ast::Name& part : name) {
    text += (text.empty() ? "" : ".") + part.text;
  }
  return quote_for_message(text);
}

}  // namespace winnow
