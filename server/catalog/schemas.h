#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "server/catalog/catalog_table.h"
#include "server/catalog/view.h"

/// The tables and views of the schemas that the server makes: pg_catalog, information_schema and
/// system.
namespace winnow {

struct BuiltinRelation {
  std::shared_ptr<const CatalogRelation> description;
  /// One of these two gives its rows.
  const CatalogTable* table = nullptr;
  const View* view = nullptr;
};

/// In the order of their oids.
const std::vector<BuiltinRelation>& builtin_relations();
/// Null if there is none.
const BuiltinRelation* find_builtin_relation(std::string_view schema, std::string_view name);

}  // namespace winnow
