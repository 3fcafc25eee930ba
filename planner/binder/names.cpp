#include "planner/binder/names.h"

#include <vector>

#include "core/spelling.h"
#include "core/text.h"
#include "functions/catalog/catalog_objects.h"

namespace winnow {
namespace {

/// PostgreSQL's catalog has many more tables than Winnow's.
Error not_in_catalog(const ast::QualifiedName& name) {
  return not_supported("the catalog's table " + spell_qualified(name))
      .at(name.front().offset)
      .with_hint("information_schema.tables lists what there is.");
}

Error read_only(std::string_view schema, const ast::QualifiedName& name) {
  return Error(sqlstate::kInsufficientPrivilege, "the schema {} is read-only", schema)
      .at(name.front().offset);
}

/// Empty if the name gives none.
std::string_view schema_of(const ast::QualifiedName& name) {
  if (name.size() > 3 || (name.size() == 3 && name.front().text != "winnow")) {
    throw not_supported("a name in another database").at(name.front().offset);
  }
  return name.size() > 1 ? name[name.size() - 2].text : std::string_view();
}

}  // namespace

bool is_system_schema(std::string_view schema) {
  return schema == fixed::kSystem.name || schema == fixed::kPgCatalog.name ||
         schema == fixed::kInformationSchema.name;
}

bool is_in_system_schema(const ast::QualifiedName& name) {
  return is_system_schema(schema_of(name));
}

std::optional<plan::SystemView> resolve_system_view(const ast::QualifiedName& name,
                                                    const BindContext& context) {
  const std::string_view schema = schema_of(name);
  const std::string& table = name.back().text;
  const bool may_be_postgres = table.starts_with("pg_");
  if (schema.empty() && may_be_postgres) {
    return context.find_system_view(fixed::kPgCatalog.name, table);
  }
  if (!is_system_schema(schema)) {
    return std::nullopt;
  }
  if (std::optional<plan::SystemView> view = context.find_system_view(schema, table)) {
    return view;
  }
  throw schema == fixed::kInformationSchema.name ||
          (schema == fixed::kPgCatalog.name && may_be_postgres)
      ? not_in_catalog(name)
      : no_such_table(name);
}

const std::string& table_name_of(const ast::QualifiedName& name) {
  const std::string_view schema = schema_of(name);
  if (is_system_schema(schema)) {
    throw read_only(schema, name);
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
  const bool may_exist = schema.empty() || schema == "public" || is_system_schema(schema);
  auto table = may_exist ? snapshot.find(table_name_of(name)) : nullptr;
  if (table) {
    return table;
  }

  const std::string& wanted = name.back().text;
  if (schema.empty() && wanted.starts_with("pg_")) {
    throw context.find_system_view(fixed::kPgCatalog.name, wanted)
        ? read_only(fixed::kPgCatalog.name, name)
        : not_in_catalog(name);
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
