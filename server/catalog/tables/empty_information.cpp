// The tables of information_schema for the kinds of object that Winnow has none of.

#include "server/catalog/catalog_table.h"

namespace winnow {

std::vector<CatalogTable> empty_information_tables() {
  return {
      {"applicable_roles", kAsView, "grantee name, role_name name, is_grantable varchar"},
      {"attributes", kAsView,
       "udt_catalog name, udt_schema name, udt_name name, attribute_name name, ordinal_position "
       "int4, attribute_default varchar, is_nullable varchar, data_type varchar, "
       "character_maximum_length int4, character_octet_length int4, character_set_catalog name, "
       "character_set_schema name, character_set_name name, collation_catalog name, "
       "collation_schema name, collation_name name, numeric_precision int4, "
       "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, interval_type "
       "varchar, interval_precision int4, attribute_udt_catalog name, attribute_udt_schema name, "
       "attribute_udt_name name, scope_catalog name, scope_schema name, scope_name name, "
       "maximum_cardinality int4, dtd_identifier name, is_derived_reference_attribute varchar"},
      {"column_domain_usage", kAsView,
       "domain_catalog name, domain_schema name, domain_name name, table_catalog name, "
       "table_schema name, table_name name, column_name name"},
      {"constraint_column_usage", kAsView,
       "table_catalog name, table_schema name, table_name name, column_name name, "
       "constraint_catalog name, constraint_schema name, constraint_name name"},
      {"constraint_table_usage", kAsView,
       "table_catalog name, table_schema name, table_name name, constraint_catalog name, "
       "constraint_schema name, constraint_name name"},
      {"domain_constraints", kAsView,
       "constraint_catalog name, constraint_schema name, constraint_name name, domain_catalog "
       "name, domain_schema name, domain_name name, is_deferrable varchar, initially_deferred "
       "varchar"},
      {"domains", kAsView,
       "domain_catalog name, domain_schema name, domain_name name, data_type varchar, "
       "character_maximum_length int4, character_octet_length int4, character_set_catalog name, "
       "character_set_schema name, character_set_name name, collation_catalog name, "
       "collation_schema name, collation_name name, numeric_precision int4, "
       "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, interval_type "
       "varchar, interval_precision int4, domain_default varchar, udt_catalog name, udt_schema "
       "name, udt_name name, scope_catalog name, scope_schema name, scope_name name, "
       "maximum_cardinality int4, dtd_identifier name"},
      {"foreign_data_wrappers", kAsView,
       "foreign_data_wrapper_catalog name, foreign_data_wrapper_name name, "
       "authorization_identifier name, library_name varchar, foreign_data_wrapper_language "
       "varchar"},
      {"foreign_servers", kAsView,
       "foreign_server_catalog name, foreign_server_name name, foreign_data_wrapper_catalog name, "
       "foreign_data_wrapper_name name, foreign_server_type varchar, foreign_server_version "
       "varchar, authorization_identifier name"},
      {"foreign_tables", kAsView,
       "foreign_table_catalog name, foreign_table_schema name, foreign_table_name name, "
       "foreign_server_catalog name, foreign_server_name name"},
      {"key_column_usage", kAsView,
       "constraint_catalog name, constraint_schema name, constraint_name name, table_catalog name, "
       "table_schema name, table_name name, column_name name, ordinal_position int4, "
       "position_in_unique_constraint int4"},
      {"referential_constraints", kAsView,
       "constraint_catalog name, constraint_schema name, constraint_name name, "
       "unique_constraint_catalog name, unique_constraint_schema name, unique_constraint_name "
       "name, match_option varchar, update_rule varchar, delete_rule varchar"},
      {"sequences", kAsView,
       "sequence_catalog name, sequence_schema name, sequence_name name, data_type varchar, "
       "numeric_precision int4, numeric_precision_radix int4, numeric_scale int4, start_value "
       "varchar, minimum_value varchar, maximum_value varchar, increment varchar, cycle_option "
       "varchar"},
      {"triggered_update_columns", kAsView,
       "trigger_catalog name, trigger_schema name, trigger_name name, event_object_catalog name, "
       "event_object_schema name, event_object_table name, event_object_column name"},
      {"triggers", kAsView,
       "trigger_catalog name, trigger_schema name, trigger_name name, event_manipulation varchar, "
       "event_object_catalog name, event_object_schema name, event_object_table name, action_order "
       "int4, action_condition varchar, action_statement varchar, action_orientation varchar, "
       "action_timing varchar, action_reference_old_table name, action_reference_new_table name, "
       "action_reference_old_row name, action_reference_new_row name, created timestamptz"},
      {"user_defined_types", kAsView,
       "user_defined_type_catalog name, user_defined_type_schema name, user_defined_type_name "
       "name, user_defined_type_category varchar, is_instantiable varchar, is_final varchar, "
       "ordering_form varchar, ordering_category varchar, ordering_routine_catalog name, "
       "ordering_routine_schema name, ordering_routine_name name, reference_type varchar, "
       "data_type varchar, character_maximum_length int4, character_octet_length int4, "
       "character_set_catalog name, character_set_schema name, character_set_name name, "
       "collation_catalog name, collation_schema name, collation_name name, numeric_precision "
       "int4, numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, "
       "interval_type varchar, interval_precision int4, source_dtd_identifier name, "
       "ref_dtd_identifier name"},
  };
}

}  // namespace winnow
