// The tables of information_schema that describe tables and views.

#include <array>
#include <limits>

#include <fmt/core.h>

#include "core/types/modifier.h"
#include "functions/catalog/builtin_types.h"
#include "server/catalog/catalog_table.h"

namespace winnow {
namespace {

using Number = std::optional<int64_t>;

std::string_view yes_or_no(bool answer) {
  return answer ? "YES" : "NO";
}

void list_information_tables(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& relation : catalog.relations) {
    rows.add({{"table_schema", relation->schema.name},
              {"table_name", relation->name},
              {"table_type", std::string_view(relation->is_view ? "VIEW" : "BASE TABLE")},
              {"is_insertable_into", yes_or_no(relation->is_stored())}});
  }
}

/// How the standard measures a type. Each applies to one kind of type only.
struct Measures {
  Number characters = std::nullopt;
  Number bytes = std::nullopt;
  Number digits = std::nullopt;
  Number radix = std::nullopt;
  Number scale = std::nullopt;
  Number second_digits = std::nullopt;
};

Measures measure_type(Type type, const std::optional<TypeModifier>& modifier) {
  constexpr int64_t kMostBytesInCharacter = 4;
  constexpr int64_t kUnboundedBytes = 1 << 30;
  const Number precision = modifier ? Number(modifier->precision) : std::nullopt;
  if (type.is_string()) {
    return {.characters = precision,
            .bytes = precision ? *precision * kMostBytesInCharacter : kUnboundedBytes};
  }
  if (type.is_integer()) {
    return {.digits = 8 * type.fixed_size(), .radix = 2, .scale = 0};
  }
  if (type.is_float()) {
    return {.digits = type == kReal ? std::numeric_limits<float>::digits
                                    : std::numeric_limits<double>::digits,
            .radix = 2};
  }
  if (type == kNumeric) {
    return {.digits = precision,
            .radix = 10,
            .scale = modifier ? Number(modifier->scale) : std::nullopt};
  }
  if (type.is_time() || type == kInterval) {
    return {.second_digits = precision.value_or(kMaxTimePrecision)};
  }
  return {.second_digits = type == kDate ? Number(0) : std::nullopt};
}

void list_information_columns(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& relation : catalog.relations) {
    for (const CatalogRelation::Column& column : relation->columns) {
      const CatalogType& type = builtin_type_of(column.type);
      const Measures measures = measure_type(column.type, column.modifier);
      rows.add({{"table_schema", relation->schema.name},
                {"table_name", relation->name},
                {"column_name", column.name},
                {"ordinal_position", column.number},
                {"column_default", column.default_text},
                {"is_nullable", yes_or_no(!column.not_null)},
                {"data_type", type.standard_name()},
                {"character_maximum_length", measures.characters},
                {"character_octet_length", measures.bytes},
                {"numeric_precision", measures.digits},
                {"numeric_precision_radix", measures.radix},
                {"numeric_scale", measures.scale},
                {"datetime_precision", measures.second_digits},
                {"udt_name", type.name},
                {"dtd_identifier", std::to_string(column.number)},
                {"is_updatable", yes_or_no(relation->is_stored())}});
    }
  }
}

void list_information_views(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& view : catalog.relations) {
    if (view->is_view) {
      rows.add({{"table_schema", view->schema.name},
                {"table_name", view->name},
                {"view_definition", view->definition}});
    }
  }
}

void list_view_tables(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& view : catalog.relations) {
    for (const CatalogRelation::Input& input : view->inputs) {
      rows.add(
          {{"view_name", view->name}, {"table_name", catalog.find_relation(input.relation)->name}});
    }
  }
}

void list_view_columns(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& view : catalog.relations) {
    for (const CatalogRelation::Input& input : view->inputs) {
      const CatalogRelation& table = *catalog.find_relation(input.relation);
      for (const uint32_t number : input.columns) {
        rows.add({{"view_name", view->name},
                  {"table_name", table.name},
                  {"column_name", table.find_column(number)->name}});
      }
    }
  }
}

/// NOT NULL is the one constraint that there is. The standard takes it for a CHECK.
template <typename Visitor>
void for_each_constraint(const CatalogObjects& catalog, Visitor visit) {
  for (const auto& table : catalog.relations) {
    for (const CatalogRelation::Column& column : table->columns) {
      if (column.not_null) {
        visit(fmt::format("{}_{}_{}_not_null", table->schema.oid, table->oid, column.number),
              *table, column);
      }
    }
  }
}

void list_table_constraints(const CatalogObjects& catalog, CatalogRows& rows) {
  for_each_constraint(catalog, [&](const std::string& name, const auto& table, const auto&) {
    rows.add({{"constraint_name", name}, {"table_name", table.name}});
  });
}

void list_check_constraints(const CatalogObjects& catalog, CatalogRows& rows) {
  for_each_constraint(catalog, [&](const std::string& name, const auto&, const auto& column) {
    rows.add({{"constraint_name", name}, {"check_clause", column.name + " IS NOT NULL"}});
  });
}

struct StandardPrivilege {
  std::string_view name;
  bool CatalogRelation::Grant::* right;
  bool is_on_columns = true;
};

constexpr auto kStandardPrivileges = std::to_array<StandardPrivilege>({
    {"INSERT", &CatalogRelation::Grant::may_insert},
    {"SELECT", &CatalogRelation::Grant::may_read},
    {"UPDATE", &CatalogRelation::Grant::may_change},
    {"DELETE", &CatalogRelation::Grant::may_change, false},
    {"TRUNCATE", &CatalogRelation::Grant::may_change, false},
    {"REFERENCES", &CatalogRelation::Grant::may_change},
    {"TRIGGER", &CatalogRelation::Grant::may_change, false},
});

template <typename Visitor>
void for_each_privilege(const CatalogObjects& catalog, Visitor visit) {
  for (const auto& relation : catalog.relations) {
    for (const CatalogRelation::Grant& grant : relation->grants) {
      for (const StandardPrivilege& privilege : kStandardPrivileges) {
        if (grant.*privilege.right) {
          visit(*relation, *catalog.find_role(grant.role), privilege);
        }
      }
    }
  }
}

void list_table_privileges(const CatalogObjects& catalog, CatalogRows& rows) {
  for_each_privilege(catalog, [&](const auto& relation, const auto& role, const auto& privilege) {
    rows.add({{"grantee", role.name},
              {"table_schema", relation.schema.name},
              {"table_name", relation.name},
              {"privilege_type", privilege.name},
              {"is_grantable", yes_or_no(role.is_superuser)},
              {"with_hierarchy", yes_or_no(privilege.name == "SELECT")}});
  });
}

void list_column_privileges(const CatalogObjects& catalog, CatalogRows& rows) {
  for_each_privilege(catalog, [&](const auto& relation, const auto& role, const auto& privilege) {
    if (!privilege.is_on_columns) {
      return;
    }
    for (const CatalogRelation::Column& column : relation.columns) {
      rows.add({{"grantee", role.name},
                {"table_schema", relation.schema.name},
                {"table_name", relation.name},
                {"column_name", column.name},
                {"privilege_type", privilege.name},
                {"is_grantable", yes_or_no(role.is_superuser)}});
    }
  });
}

}  // namespace

std::vector<CatalogTable> information_relation_tables() {
  constexpr std::string_view kOnTables =
      "grantor name=winnow, grantee name, table_catalog name=winnow, table_schema name, table_name "
      "name, privilege_type varchar, is_grantable varchar, with_hierarchy varchar";
  constexpr std::string_view kOnColumns =
      "grantor name=winnow, grantee name, table_catalog name=winnow, table_schema name, table_name "
      "name, column_name name, privilege_type varchar, is_grantable varchar";
  return {
      {"tables", kAsView,
       "table_catalog name=winnow, table_schema name, table_name name, table_type varchar, "
       "self_referencing_column_name name, reference_generation varchar, user_defined_type_catalog "
       "name, user_defined_type_schema name, user_defined_type_name name, is_insertable_into "
       "varchar, is_typed varchar=NO, commit_action varchar",
       list_information_tables},
      {"columns", kAsView,
       "table_catalog name=winnow, table_schema name, table_name name, column_name name, "
       "ordinal_position int4, column_default varchar, is_nullable varchar, data_type varchar, "
       "character_maximum_length int4, character_octet_length int4, numeric_precision int4, "
       "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, interval_type "
       "varchar, interval_precision int4, character_set_catalog name, character_set_schema name, "
       "character_set_name name, collation_catalog name, collation_schema name, collation_name "
       "name, domain_catalog name, domain_schema name, domain_name name, udt_catalog name=winnow, "
       "udt_schema name=pg_catalog, udt_name name, scope_catalog name, scope_schema name, "
       "scope_name name, maximum_cardinality int4, dtd_identifier name, is_self_referencing "
       "varchar=NO, is_identity varchar=NO, identity_generation varchar, identity_start varchar, "
       "identity_increment varchar, identity_maximum varchar, identity_minimum varchar, "
       "identity_cycle varchar=NO, is_generated varchar=NEVER, generation_expression varchar, "
       "is_updatable varchar",
       list_information_columns},
      {"views", kAsView,
       "table_catalog name=winnow, table_schema name, table_name name, view_definition varchar, "
       "check_option varchar=NONE, is_updatable varchar=NO, is_insertable_into varchar=NO, "
       "is_trigger_updatable varchar=NO, is_trigger_deletable varchar=NO, "
       "is_trigger_insertable_into varchar=NO",
       list_information_views},
      {"view_table_usage", kAsView,
       "view_catalog name=winnow, view_schema name=public, view_name name, table_catalog "
       "name=winnow, table_schema name=public, table_name name",
       list_view_tables},
      {"view_column_usage", kAsView,
       "view_catalog name=winnow, view_schema name=public, view_name name, table_catalog "
       "name=winnow, table_schema name=public, table_name name, column_name name",
       list_view_columns},
      {"table_constraints", kAsView,
       "constraint_catalog name=winnow, constraint_schema name=public, constraint_name name, "
       "table_catalog name=winnow, table_schema name=public, table_name name, constraint_type "
       "varchar=CHECK, is_deferrable varchar=NO, initially_deferred varchar=NO, enforced "
       "varchar=YES, nulls_distinct varchar",
       list_table_constraints},
      {"check_constraints", kAsView,
       "constraint_catalog name=winnow, constraint_schema name=public, constraint_name name, "
       "check_clause varchar",
       list_check_constraints},
      {"table_privileges", kAsView, kOnTables, list_table_privileges},
      {"role_table_grants", kAsView, kOnTables, list_table_privileges},
      {"column_privileges", kAsView, kOnColumns, list_column_privileges},
      {"role_column_grants", kAsView, kOnColumns, list_column_privileges},
  };
}

}  // namespace winnow
