#include "functions/catalog/catalog_objects.h"

#include <algorithm>

#include "core/error.h"

namespace winnow {

const CatalogRelation::Column& CatalogRelation::require_column(std::string_view column_name) const {
  const auto found = std::ranges::find(columns, column_name, &Column::name);
  if (found == columns.end()) {
    throw Error(sqlstate::kUndefinedColumn, "column {} of relation {} does not exist",
                quote_for_message(column_name), quote_for_message(name));
  }
  return *found;
}

const CatalogRelation::Column* CatalogRelation::find_column(int64_t number) const {
  const auto found = std::ranges::find(columns, number, &Column::number);
  return found == columns.end() ? nullptr : &*found;
}

CatalogRelation::Grant CatalogRelation::grant_to(Oid role) const {
  const auto found = std::ranges::find(grants, role, &Grant::role);
  return found == grants.end() ? Grant{.role = role, .may_read = is_read_by_all} : *found;
}

const CatalogRelation* CatalogObjects::find_relation(int64_t oid) const {
  const auto found = std::ranges::equal_range(relations, oid, {}, &CatalogRelation::oid);
  return found.empty() ? nullptr : found.front().get();
}

const CatalogRelation* CatalogObjects::find_relation(std::optional<std::string_view> schema,
                                                     std::string_view name) const {
  if (!schema) {
    for (const FixedObject& searched : fixed::kSearchPath) {
      if (const CatalogRelation* relation = find_relation(searched.name, name)) {
        return relation;
      }
    }
    return nullptr;
  }
  const auto found = std::ranges::find_if(relations, [&](const auto& relation) {
    return relation->name == name && relation->schema.name == *schema;
  });
  return found == relations.end() ? nullptr : found->get();
}

const CatalogRole* CatalogObjects::find_role(int64_t oid) const {
  const auto found = std::ranges::find(roles, oid, &CatalogRole::oid);
  return found == roles.end() ? nullptr : &*found;
}

bool CatalogObjects::is_visible(const CatalogRelation& relation) const {
  if (relation.schema.oid != fixed::kPublic.oid) {
    return relation.schema.oid == fixed::kPgCatalog.oid;
  }
  return !relation.name.starts_with("pg_") || !find_relation(fixed::kPgCatalog.name, relation.name);
}

const CatalogObjects& catalog_of(const FunctionContext& context) {
  if (!context.catalog) {
    throw not_supported("a default that reads the catalog, in a load");
  }
  return *context.catalog;
}

}  // namespace winnow
