// The tables of pg_catalog that describe the roles, and the objects that every database has.

#include "core/time/interval.h"
#include "core/time/timestamp.h"
#include "server/catalog/catalog_table.h"

namespace winnow {
namespace {

void list_pg_namespace(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  for (const FixedObject& schema : fixed::kSchemas) {
    rows.add({{"oid", schema.oid}, {"nspname", schema.name}});
  }
}

void list_pg_database(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  rows.add({{"oid", fixed::kDatabase.oid},
            {"datname", fixed::kDatabase.name},
            {"encoding", fixed::kEncoding.oid},
            {"dattablespace", fixed::kTablespace.oid}});
}

void list_pg_tablespace(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  rows.add({{"oid", fixed::kTablespace.oid}, {"spcname", fixed::kTablespace.name}});
}

void list_pg_am(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  rows.add({{"oid", fixed::kAccessMethod.oid}, {"amname", fixed::kAccessMethod.name}});
}

void list_pg_language(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  rows.add({{"oid", fixed::kLanguage.oid}, {"lanname", fixed::kLanguage.name}});
}

void list_pg_collation(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  for (const FixedObject& collation : fixed::kCollations) {
    const auto locale = collation.oid == fixed::kDefaultCollation.oid
                            ? std::nullopt
                            : std::optional(collation.name);
    rows.add({{"oid", collation.oid},
              {"collname", collation.name},
              {"collprovider", locale ? 'c' : 'd'},
              {"collcollate", locale},
              {"collctype", locale}});
  }
}

void list_pg_roles(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const CatalogRole& role : catalog.roles) {
    rows.add({{"rolname", role.name},
              {"rolsuper", role.is_superuser},
              {"rolcanlogin", role.can_log_in},
              {"oid", role.oid}});
  }
}

void list_pg_authid(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const CatalogRole& role : catalog.roles) {
    rows.add({{"oid", role.oid},
              {"rolname", role.name},
              {"rolsuper", role.is_superuser},
              {"rolcanlogin", role.can_log_in}});
  }
}

void list_pg_user(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const CatalogRole& role : catalog.roles) {
    if (role.can_log_in) {
      rows.add({{"usename", role.name}, {"usesysid", role.oid}, {"usesuper", role.is_superuser}});
    }
  }
}

void list_pg_group(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const CatalogRole& role : catalog.roles) {
    if (!role.can_log_in) {
      rows.add({{"groname", role.name}, {"grosysid", role.oid}});
    }
  }
}

std::string offset_as_interval(int64_t seconds) {
  return Interval::of(0, 0, Int128{seconds} * kMicrosPerSecond).encode();
}

void list_time_zones(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  const int64_t now = current_time() / kMicrosPerSecond;
  for (const std::string& name : TimeZone::names()) {
    const TimeZone zone = TimeZone::find(name).value();
    rows.add({{"name", name},
              {"abbrev", zone.abbreviation_at(now)},
              {"utc_offset", offset_as_interval(zone.offset_at_instant(now))},
              {"is_dst", zone.is_daylight_saving_at(now)}});
  }
}

void list_zone_abbreviations(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  for (const auto& [name, offset_seconds, is_daylight_saving] : TimeZone::abbreviations()) {
    rows.add({{"abbrev", name},
              {"utc_offset", offset_as_interval(offset_seconds)},
              {"is_dst", is_daylight_saving}});
  }
}

}  // namespace

// No password can show, since the catalog is never given one.
std::vector<CatalogTable> server_tables() {
  constexpr std::string_view kUser =
      "usename name, usesysid oid, usecreatedb bool=f, usesuper bool, userepl bool=f, usebypassrls "
      "bool=f, passwd text=********, valuntil timestamptz, useconfig text[]";
  return {
      {"pg_namespace", 2615, "oid oid, nspname name, nspowner oid=10, nspacl text[]",
       list_pg_namespace},
      {"pg_database", 1262,
       "oid oid, datname name, datdba oid=10, encoding int4, datlocprovider char=c, datistemplate "
       "bool=f, datallowconn bool=t, datconnlimit int4=-1, datfrozenxid xid=0, datminmxid xid=0, "
       "dattablespace oid, datcollate text=C, datctype text=C, daticulocale text, datcollversion "
       "text, datacl text[]",
       list_pg_database},
      {"pg_tablespace", 1213,
       "oid oid, spcname name, spcowner oid=10, spcacl text[], spcoptions text[]",
       list_pg_tablespace},
      {"pg_am", 2601, "oid oid, amname name, amhandler regproc=-, amtype char=t", list_pg_am},
      {"pg_language", 2612,
       "oid oid, lanname name, lanowner oid=10, lanispl bool=f, lanpltrusted bool=f, lanplcallfoid "
       "oid=0, laninline oid=0, lanvalidator oid=0, lanacl text[]",
       list_pg_language},
      {"pg_collation", 3456,
       "oid oid, collname name, collnamespace oid=11, collowner oid=10, collprovider char, "
       "collisdeterministic bool=t, collencoding int4=-1, collcollate text, collctype text, "
       "colliculocale text, collversion text",
       list_pg_collation},
      {"pg_authid", 1260,
       "oid oid, rolname name, rolsuper bool, rolinherit bool=t, rolcreaterole bool=f, rolcreatedb "
       "bool=f, rolcanlogin bool, rolreplication bool=f, rolbypassrls bool=f, rolconnlimit "
       "int4=-1, rolpassword text, rolvaliduntil timestamptz",
       list_pg_authid},
      {"pg_roles", kAsView,
       "rolname name, rolsuper bool, rolinherit bool=t, rolcreaterole bool=f, rolcreatedb bool=f, "
       "rolcanlogin bool, rolreplication bool=f, rolconnlimit int4=-1, rolpassword text=********, "
       "rolvaliduntil timestamptz, rolbypassrls bool=f, rolconfig text[], oid oid",
       list_pg_roles},
      {"pg_user", kAsView, kUser, list_pg_user},
      {"pg_shadow", kAsView, kUser, list_pg_user},
      {"pg_group", kAsView, "groname name, grosysid oid, grolist oid[]={}", list_pg_group},
      {"pg_timezone_names", kAsView, "name text, abbrev text, utc_offset interval, is_dst bool",
       list_time_zones},
      {"pg_timezone_abbrevs", kAsView, "abbrev text, utc_offset interval, is_dst bool",
       list_zone_abbreviations},
  };
}

}  // namespace winnow
