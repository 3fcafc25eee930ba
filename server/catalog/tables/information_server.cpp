// The tables of information_schema that describe what every database has.

#include <fmt/core.h>

#include "functions/catalog/builtin_routines.h"
#include "functions/catalog/builtin_types.h"
#include "server/catalog/catalog_table.h"

namespace winnow {
namespace {

void list_usual_row(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  rows.add({});
}

void list_schemata(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  for (const FixedObject& schema : fixed::kSchemas) {
    rows.add({{"schema_name", schema.name}});
  }
}

void list_collations(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  for (const FixedObject& collation : fixed::kCollations) {
    rows.add({{"collation_name", collation.name}});
  }
}

void list_enabled_roles(const CatalogObjects& catalog, CatalogRows& rows) {
  const bool has_all = catalog.find_role(catalog.current_role)->is_superuser;
  for (const CatalogRole& role : catalog.roles) {
    if (has_all || role.oid == catalog.current_role) {
      rows.add({{"role_name", role.name}});
    }
  }
}

std::string specific_name(const CatalogRoutine& routine) {
  return fmt::format("{}_{}", routine.name, routine.oid);
}

void list_routines(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  for (const CatalogRoutine& routine : builtin_functions()) {
    const CatalogType& result = *find_builtin_type(routine.result);
    rows.add({{"specific_name", specific_name(routine)},
              {"routine_name", routine.name},
              {"routine_type", routine.kind() == 'f' ? Value::text("FUNCTION") : Value()},
              {"data_type", result.standard_name()},
              {"type_udt_name", result.name}});
  }
}

void list_parameters(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  for (const CatalogRoutine& routine : builtin_functions()) {
    for (size_t position = 1; position <= routine.parameters.size(); ++position) {
      const CatalogType& type = *find_builtin_type(routine.parameters[position - 1]);
      rows.add({{"specific_name", specific_name(routine)},
                {"ordinal_position", position},
                {"data_type", type.standard_name()},
                {"udt_name", type.name},
                {"dtd_identifier", std::to_string(position)}});
    }
  }
}

}  // namespace

std::vector<CatalogTable> information_server_tables() {
  return {
      {"information_schema_catalog_name", kAsView, "catalog_name name=winnow", list_usual_row},
      {"character_sets", kAsView,
       "character_set_catalog name, character_set_schema name, character_set_name name=UTF8, "
       "character_repertoire name=UCS, form_of_use name=UTF8, default_collate_catalog name=winnow, "
       "default_collate_schema name=pg_catalog, default_collate_name name=C",
       list_usual_row},
      {"schemata", kAsView,
       "catalog_name name=winnow, schema_name name, schema_owner name=winnow, "
       "default_character_set_catalog name, default_character_set_schema name, "
       "default_character_set_name name, sql_path varchar",
       list_schemata},
      {"collations", kAsView,
       "collation_catalog name=winnow, collation_schema name=pg_catalog, collation_name name, "
       "pad_attribute varchar=NO PAD",
       list_collations},
      {"enabled_roles", kAsView, "role_name name", list_enabled_roles},
      {"routines", kAsView,
       "specific_catalog name=winnow, specific_schema name=pg_catalog, specific_name name, "
       "routine_catalog name=winnow, routine_schema name=pg_catalog, routine_name name, "
       "routine_type varchar, module_catalog name, module_schema name, module_name name, "
       "udt_catalog name, udt_schema name, udt_name name, data_type varchar, "
       "character_maximum_length int4, character_octet_length int4, character_set_catalog name, "
       "character_set_schema name, character_set_name name, collation_catalog name, "
       "collation_schema name, collation_name name, numeric_precision int4, "
       "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, interval_type "
       "varchar, interval_precision int4, type_udt_catalog name=winnow, type_udt_schema "
       "name=pg_catalog, type_udt_name name, scope_catalog name, scope_schema name, scope_name "
       "name, maximum_cardinality int4, dtd_identifier name=0, routine_body varchar=EXTERNAL, "
       "routine_definition varchar, external_name varchar, external_language varchar=INTERNAL, "
       "parameter_style varchar=GENERAL, is_deterministic varchar=NO, sql_data_access "
       "varchar=MODIFIES, is_null_call varchar, sql_path varchar, schema_level_routine "
       "varchar=YES, max_dynamic_result_sets int4=0, is_user_defined_cast varchar, "
       "is_implicitly_invocable varchar, security_type varchar=INVOKER, to_sql_specific_catalog "
       "name, to_sql_specific_schema name, to_sql_specific_name name, as_locator varchar=NO, "
       "created timestamptz, last_altered timestamptz, new_savepoint_level varchar, "
       "is_udt_dependent varchar=NO, result_cast_from_data_type varchar, result_cast_as_locator "
       "varchar, result_cast_char_max_length int4, result_cast_char_octet_length int4, "
       "result_cast_char_set_catalog name, result_cast_char_set_schema name, "
       "result_cast_char_set_name name, result_cast_collation_catalog name, "
       "result_cast_collation_schema name, result_cast_collation_name name, "
       "result_cast_numeric_precision int4, result_cast_numeric_precision_radix int4, "
       "result_cast_numeric_scale int4, result_cast_datetime_precision int4, "
       "result_cast_interval_type varchar, result_cast_interval_precision int4, "
       "result_cast_type_udt_catalog name, result_cast_type_udt_schema name, "
       "result_cast_type_udt_name name, result_cast_scope_catalog name, result_cast_scope_schema "
       "name, result_cast_scope_name name, result_cast_maximum_cardinality int4, "
       "result_cast_dtd_identifier name",
       list_routines},
      {"parameters", kAsView,
       "specific_catalog name=winnow, specific_schema name=pg_catalog, specific_name name, "
       "ordinal_position int4, parameter_mode varchar=IN, is_result varchar=NO, as_locator "
       "varchar=NO, parameter_name name, data_type varchar, character_maximum_length int4, "
       "character_octet_length int4, character_set_catalog name, character_set_schema name, "
       "character_set_name name, collation_catalog name, collation_schema name, collation_name "
       "name, numeric_precision int4, numeric_precision_radix int4, numeric_scale int4, "
       "datetime_precision int4, interval_type varchar, interval_precision int4, udt_catalog "
       "name=winnow, udt_schema name=pg_catalog, udt_name name, scope_catalog name, scope_schema "
       "name, scope_name name, maximum_cardinality int4, dtd_identifier name, parameter_default "
       "varchar",
       list_parameters},
  };
}

}  // namespace winnow
