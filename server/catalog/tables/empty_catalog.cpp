// The tables of pg_catalog for the kinds of object that Winnow has none of.

#include "server/catalog/catalog_table.h"

namespace winnow {

std::vector<CatalogTable> empty_catalog_tables() {
  return {
      {"pg_amop", 2602,
       "oid oid, amopfamily oid, amoplefttype oid, amoprighttype oid, amopstrategy int2, "
       "amoppurpose char, amopopr oid, amopmethod oid, amopsortfamily oid"},
      {"pg_amproc", 2603,
       "oid oid, amprocfamily oid, amproclefttype oid, amprocrighttype oid, amprocnum int2, amproc "
       "regproc"},
      {"pg_auth_members", 1261, "roleid oid, member oid, grantor oid, admin_option bool"},
      {"pg_available_extension_versions", kAsView,
       "name name, version text, installed bool, superuser bool, trusted bool, relocatable bool, "
       "schema name, requires name[], comment text"},
      {"pg_available_extensions", kAsView,
       "name name, default_version text, installed_version text, comment text"},
      {"pg_constraint", 2606,
       "oid oid, conname name, connamespace oid, contype char, condeferrable bool, condeferred "
       "bool, convalidated bool, conrelid oid, contypid oid, conindid oid, conparentid oid, "
       "confrelid oid, confupdtype char, confdeltype char, confmatchtype char, conislocal bool, "
       "coninhcount int4, connoinherit bool, conkey int2[], confkey int2[], conpfeqop oid[], "
       "conppeqop oid[], conffeqop oid[], confdelsetcols int2[], conexclop oid[], conbin text"},
      {"pg_conversion", 2607,
       "oid oid, conname name, connamespace oid, conowner oid, conforencoding int4, contoencoding "
       "int4, conproc regproc, condefault bool"},
      {"pg_db_role_setting", 2964, "setdatabase oid, setrole oid, setconfig text[]"},
      {"pg_default_acl", 826,
       "oid oid, defaclrole oid, defaclnamespace oid, defaclobjtype char, defaclacl text[]"},
      {"pg_depend", 2608,
       "classid oid, objid oid, objsubid int4, refclassid oid, refobjid oid, refobjsubid int4, "
       "deptype char"},
      {"pg_enum", 3501, "oid oid, enumtypid oid, enumsortorder float4, enumlabel name"},
      {"pg_event_trigger", 3466,
       "oid oid, evtname name, evtevent name, evtowner oid, evtfoid oid, evtenabled char, evttags "
       "text[]"},
      {"pg_extension", 3079,
       "oid oid, extname name, extowner oid, extnamespace oid, extrelocatable bool, extversion "
       "text, extconfig oid[], extcondition text[]"},
      {"pg_foreign_data_wrapper", 2328,
       "oid oid, fdwname name, fdwowner oid, fdwhandler oid, fdwvalidator oid, fdwacl text[], "
       "fdwoptions text[]"},
      {"pg_foreign_server", 1417,
       "oid oid, srvname name, srvowner oid, srvfdw oid, srvtype text, srvversion text, srvacl "
       "text[], srvoptions text[]"},
      {"pg_foreign_table", 3118, "ftrelid oid, ftserver oid, ftoptions text[]"},
      {"pg_index", 2610,
       "indexrelid oid, indrelid oid, indnatts int2, indnkeyatts int2, indisunique bool, "
       "indnullsnotdistinct bool, indisprimary bool, indisexclusion bool, indimmediate bool, "
       "indisclustered bool, indisvalid bool, indcheckxmin bool, indisready bool, indislive bool, "
       "indisreplident bool, indkey int2[], indcollation oidvector, indclass oidvector, indoption "
       "int2[], indexprs text, indpred text"},
      {"pg_indexes", kAsView,
       "schemaname name, tablename name, indexname name, tablespace name, indexdef text"},
      {"pg_inherits", 2611, "inhrelid oid, inhparent oid, inhseqno int4, inhdetachpending bool"},
      {"pg_init_privs", 3394,
       "objoid oid, classoid oid, objsubid int4, privtype char, initprivs text[]"},
      {"pg_largeobject", 2613, "loid oid, pageno int4, data bytea"},
      {"pg_largeobject_metadata", 2995, "oid oid, lomowner oid, lomacl text[]"},
      {"pg_locks", kAsView,
       "locktype text, database oid, relation oid, page int4, tuple int2, virtualxid text, "
       "transactionid xid, classid oid, objid oid, objsubid int2, virtualtransaction text, pid "
       "int4, mode text, granted bool, fastpath bool, waitstart timestamptz"},
      {"pg_matviews", kAsView,
       "schemaname name, matviewname name, matviewowner name, tablespace name, hasindexes bool, "
       "ispopulated bool, definition text"},
      {"pg_opclass", 2616,
       "oid oid, opcmethod oid, opcname name, opcnamespace oid, opcowner oid, opcfamily oid, "
       "opcintype oid, opcdefault bool, opckeytype oid"},
      {"pg_opfamily", 2753, "oid oid, opfmethod oid, opfname name, opfnamespace oid, opfowner oid"},
      {"pg_parameter_acl", 6243, "oid oid, parname text, paracl text[]"},
      {"pg_partitioned_table", 3350,
       "partrelid oid, partstrat char, partnatts int2, partdefid oid, partattrs int2[], partclass "
       "oidvector, partcollation oidvector, partexprs text"},
      {"pg_policies", kAsView,
       "schemaname name, tablename name, policyname name, permissive text, roles name[], cmd text, "
       "qual text, with_check text"},
      {"pg_policy", 3256,
       "oid oid, polname name, polrelid oid, polcmd char, polpermissive bool, polroles oid[], "
       "polqual text, polwithcheck text"},
      {"pg_prepared_xacts", kAsView,
       "transaction xid, gid text, prepared timestamptz, owner name, database name"},
      {"pg_publication", 6104,
       "oid oid, pubname name, pubowner oid, puballtables bool, pubinsert bool, pubupdate bool, "
       "pubdelete bool, pubtruncate bool, pubviaroot bool"},
      {"pg_publication_namespace", 6237, "oid oid, pnpubid oid, pnnspid oid"},
      {"pg_publication_rel", 6106,
       "oid oid, prpubid oid, prrelid oid, prqual text, prattrs int2[]"},
      {"pg_publication_tables", kAsView,
       "pubname name, schemaname name, tablename name, attnames name[], rowfilter text"},
      {"pg_range", 3541,
       "rngtypid oid, rngsubtype oid, rngmultitypid oid, rngcollation oid, rngsubopc oid, "
       "rngcanonical regproc, rngsubdiff regproc"},
      {"pg_replication_slots", kAsView,
       "slot_name name, plugin name, slot_type text, datoid oid, database name, temporary bool, "
       "active bool, active_pid int4, xmin xid, catalog_xmin xid, restart_lsn text, "
       "confirmed_flush_lsn text, wal_status text, safe_wal_size int8, two_phase bool"},
      {"pg_rewrite", 2618,
       "oid oid, rulename name, ev_class oid, ev_type char, ev_enabled char, is_instead bool, "
       "ev_qual text, ev_action text"},
      {"pg_rules", kAsView, "schemaname name, tablename name, rulename name, definition text"},
      {"pg_seclabel", 3596, "objoid oid, classoid oid, objsubid int4, provider text, label text"},
      {"pg_seclabels", kAsView,
       "objoid oid, classoid oid, objsubid int4, objtype text, objnamespace oid, objname text, "
       "provider text, label text"},
      {"pg_sequence", 2224,
       "seqrelid oid, seqtypid oid, seqstart int8, seqincrement int8, seqmax int8, seqmin int8, "
       "seqcache int8, seqcycle bool"},
      {"pg_sequences", kAsView,
       "schemaname name, sequencename name, sequenceowner name, data_type regtype, start_value "
       "int8, min_value int8, max_value int8, increment_by int8, cycle bool, cache_size int8, "
       "last_value int8"},
      {"pg_shdepend", 1214,
       "dbid oid, classid oid, objid oid, objsubid int4, refclassid oid, refobjid oid, deptype "
       "char"},
      {"pg_shdescription", 2396, "objoid oid, classoid oid, description text"},
      {"pg_shseclabel", 3592, "objoid oid, classoid oid, provider text, label text"},
      {"pg_stat_all_indexes", kAsView,
       "relid oid, indexrelid oid, schemaname name, relname name, indexrelname name, idx_scan "
       "int8, idx_tup_read int8, idx_tup_fetch int8"},
      {"pg_stat_replication", kAsView,
       "pid int4, usesysid oid, usename name, application_name text, client_addr inet, "
       "client_hostname text, client_port int4, backend_start timestamptz, backend_xmin xid, state "
       "text, sent_lsn text, write_lsn text, flush_lsn text, replay_lsn text, write_lag interval, "
       "flush_lag interval, replay_lag interval, sync_priority int4, sync_state text, reply_time "
       "timestamptz"},
      {"pg_stat_user_indexes", kAsView,
       "relid oid, indexrelid oid, schemaname name, relname name, indexrelname name, idx_scan "
       "int8, idx_tup_read int8, idx_tup_fetch int8"},
      {"pg_statistic_ext", 3381,
       "oid oid, stxrelid oid, stxname name, stxnamespace oid, stxowner oid, stxstattarget int4, "
       "stxkeys int2[], stxkind char[], stxexprs text"},
      {"pg_stats", kAsView,
       "schemaname name, tablename name, attname name, inherited bool, null_frac float4, avg_width "
       "int4, n_distinct float4, most_common_vals text[], most_common_freqs float4[], "
       "histogram_bounds text[], correlation float4, most_common_elems text[], "
       "most_common_elem_freqs float4[], elem_count_histogram float4[]"},
      {"pg_subscription", 6100,
       "oid oid, subdbid oid, subskiplsn text, subname name, subowner oid, subenabled bool, "
       "subbinary bool, substream bool, subtwophasestate char, subdisableonerr bool, subconninfo "
       "text, subslotname name, subsynccommit text, subpublications text[]"},
      {"pg_subscription_rel", 6102, "srsubid oid, srrelid oid, srsubstate char, srsublsn text"},
      {"pg_transform", 3576,
       "oid oid, trftype oid, trflang oid, trffromsql regproc, trftosql regproc"},
      {"pg_trigger", 2620,
       "oid oid, tgrelid oid, tgparentid oid, tgname name, tgfoid oid, tgtype int2, tgenabled "
       "char, tgisinternal bool, tgconstrrelid oid, tgconstrindid oid, tgconstraint oid, "
       "tgdeferrable bool, tginitdeferred bool, tgnargs int2, tgattr int2[], tgargs bytea, tgqual "
       "text, tgoldtable name, tgnewtable name"},
      {"pg_ts_config", 3602,
       "oid oid, cfgname name, cfgnamespace oid, cfgowner oid, cfgparser oid"},
      {"pg_ts_config_map", 3603, "mapcfg oid, maptokentype int4, mapseqno int4, mapdict oid"},
      {"pg_ts_dict", 3600,
       "oid oid, dictname name, dictnamespace oid, dictowner oid, dicttemplate oid, dictinitoption "
       "text"},
      {"pg_ts_parser", 3601,
       "oid oid, prsname name, prsnamespace oid, prsstart regproc, prstoken regproc, prsend "
       "regproc, prsheadline regproc, prslextype regproc"},
      {"pg_ts_template", 3764,
       "oid oid, tmplname name, tmplnamespace oid, tmplinit regproc, tmpllexize regproc"},
      {"pg_user_mapping", 1418, "oid oid, umuser oid, umserver oid, umoptions text[]"},
      {"pg_user_mappings", kAsView,
       "umid oid, srvid oid, srvname name, umuser oid, usename name, umoptions text[]"},
  };
}

}  // namespace winnow
