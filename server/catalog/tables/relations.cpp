// The tables of pg_catalog that describe tables, views and their columns.

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "functions/catalog/builtin_types.h"
#include "functions/text/keywords.h"
#include "server/catalog/catalog_table.h"
#include "server/catalog/gathering.h"

namespace winnow {
namespace {

constexpr uint64_t kPageBytes = 8192;

/// As aclitems are written. NULL stands for the owner's rights alone.
Value access_list(const CatalogRelation& relation, const CatalogObjects& catalog) {
  std::vector<std::string> items;
  bool is_shared = false;
  for (const CatalogRelation::Grant& grant : relation.grants) {
    const CatalogRole& role = *catalog.find_role(grant.role);
    if (role.oid == fixed::kOwner.oid || !role.is_superuser) {
      items.push_back(fmt::format("{}={}{}{}/{}", quote_identifier(role.name),
                                  grant.may_insert ? "a" : "", grant.may_read ? "r" : "",
                                  grant.may_change ? "wdDxt" : "", fixed::kOwner.name));
      is_shared = is_shared || !role.is_superuser;
    }
  }
  if (relation.is_read_by_all) {
    items.push_back(fmt::format("=r/{}", fixed::kOwner.name));
  }
  return is_shared || relation.is_read_by_all ? texts_or_null(items) : Value();
}

void list_pg_class(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& relation : catalog.relations) {
    const bool is_stored = relation->is_stored();
    const uint64_t pages = (relation->size.data_bytes + kPageBytes - 1) / kPageBytes;
    rows.add({{"oid", relation->oid},
              {"relname", relation->name},
              {"relnamespace", relation->schema.oid},
              {"relam", is_stored ? fixed::kAccessMethod.oid : kNoOid},
              {"relpages", std::min<uint64_t>(pages, std::numeric_limits<int32_t>::max())},
              {"reltuples", is_stored ? static_cast<float>(relation->size.rows) : -1},
              {"relkind", relation->is_view ? 'v' : 'r'},
              {"relnatts", relation->columns.back().number},
              {"relreplident", is_stored ? 'd' : 'n'},
              {"relacl", access_list(*relation, catalog)},
              {"reloptions", texts_or_null(relation->options)}});
  }
}

void list_pg_attribute(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& relation : catalog.relations) {
    for (const CatalogRelation::Column& column : relation->columns) {
      const CatalogType& type = builtin_type_of(column.type);
      rows.add({{"attrelid", relation->oid},
                {"attname", column.name},
                {"atttypid", type.oid},
                {"attlen", type.length},
                {"attnum", column.number},
                {"attndims", column.type.is_array ? 1 : 0},
                {"atttypmod", pack_modifier(column.type, column.modifier)},
                {"attbyval", type.is_passed_by_value()},
                {"attalign", type.alignment},
                {"attstorage", type.storage},
                {"attnotnull", column.not_null},
                {"atthasdef", column.default_text.has_value()},
                {"attcollation", type.collation}});
    }
  }
}

void list_pg_attrdef(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& relation : catalog.relations) {
    for (const CatalogRelation::Column& column : relation->columns) {
      if (column.default_text) {
        rows.add({{"oid", hashed_oid(fmt::format("{}.{}", relation->oid, column.number))},
                  {"adrelid", relation->oid},
                  {"adnum", column.number},
                  {"adbin", column.default_text}});
      }
    }
  }
}

void list_pg_tables(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& relation : catalog.relations) {
    if (!relation->is_view) {
      rows.add({{"schemaname", relation->schema.name}, {"tablename", relation->name}});
    }
  }
}

void list_pg_views(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& relation : catalog.relations) {
    if (relation->is_view) {
      rows.add({{"schemaname", relation->schema.name},
                {"viewname", relation->name},
                {"definition", relation->definition}});
    }
  }
}

void list_row_counts(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& relation : catalog.relations) {
    if (relation->is_stored()) {
      rows.add({{"relid", relation->oid},
                {"relname", relation->name},
                {"n_live_tup", relation->size.rows},
                {"n_dead_tup", relation->size.deleted_rows}});
    }
  }
}

void list_stored_tables(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const auto& relation : catalog.relations) {
    if (relation->is_stored()) {
      rows.add({{"relid", relation->oid}, {"relname", relation->name}});
    }
  }
}

}  // namespace

std::vector<CatalogTable> relation_tables() {
  // What is not counted is NULL.
  constexpr std::string_view kActivity =
      "relid oid, schemaname name=public, relname name, seq_scan int8, seq_tup_read int8, idx_scan "
      "int8, idx_tup_fetch int8, n_tup_ins int8, n_tup_upd int8, n_tup_del int8, n_tup_hot_upd "
      "int8, n_live_tup int8, n_dead_tup int8, n_mod_since_analyze int8, n_ins_since_vacuum int8, "
      "last_vacuum timestamptz, last_autovacuum timestamptz, last_analyze timestamptz, "
      "last_autoanalyze timestamptz, vacuum_count int8, autovacuum_count int8, analyze_count int8, "
      "autoanalyze_count int8";
  constexpr std::string_view kReads =
      "relid oid, schemaname name=public, relname name, heap_blks_read int8, heap_blks_hit int8, "
      "idx_blks_read int8, idx_blks_hit int8, toast_blks_read int8, toast_blks_hit int8, "
      "tidx_blks_read int8, tidx_blks_hit int8";
  return {
      {"pg_class", 1259,
       "oid oid, relname name, relnamespace oid, reltype oid=0, reloftype oid=0, relowner oid=10, "
       "relam oid, relfilenode oid=0, reltablespace oid=0, relpages int4, reltuples float4, "
       "relallvisible int4=0, reltoastrelid oid=0, relhasindex bool=f, relisshared bool=f, "
       "relpersistence char=p, relkind char, relnatts int2, relchecks int2=0, relhasrules bool=f, "
       "relhastriggers bool=f, relhassubclass bool=f, relrowsecurity bool=f, relforcerowsecurity "
       "bool=f, relispopulated bool=t, relreplident char, relispartition bool=f, relrewrite oid=0, "
       "relfrozenxid xid=0, relminmxid xid=0, relacl text[], reloptions text[], relpartbound text",
       list_pg_class},
      {"pg_attribute", 1249,
       "attrelid oid, attname name, atttypid oid, attstattarget int4=-1, attlen int2, attnum int2, "
       "attndims int4, attcacheoff int4=-1, atttypmod int4, attbyval bool, attalign char, "
       "attstorage char, attcompression char=, attnotnull bool, atthasdef bool, atthasmissing "
       "bool=f, attidentity char=, attgenerated char=, attisdropped bool=f, attislocal bool=t, "
       "attinhcount int4=0, attcollation oid, attacl text[], attoptions text[], attfdwoptions "
       "text[], attmissingval text[]",
       list_pg_attribute},
      {"pg_attrdef", 2604, "oid oid, adrelid oid, adnum int2, adbin text", list_pg_attrdef},
      {"pg_tables", kAsView,
       "schemaname name, tablename name, tableowner name=winnow, tablespace name, hasindexes "
       "bool=f, hasrules bool=f, hastriggers bool=f, rowsecurity bool=f",
       list_pg_tables},
      {"pg_views", kAsView,
       "schemaname name, viewname name, viewowner name=winnow, definition text", list_pg_views},
      {"pg_stat_all_tables", kAsView, kActivity, list_row_counts},
      {"pg_stat_user_tables", kAsView, kActivity, list_row_counts},
      {"pg_statio_all_tables", kAsView, kReads, list_stored_tables},
      {"pg_statio_user_tables", kAsView, kReads, list_stored_tables},
  };
}

}  // namespace winnow
