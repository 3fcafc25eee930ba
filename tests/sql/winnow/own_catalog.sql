-- Where the catalog is Winnow's own.

-- case: no column has one of the catalog's types
CREATE TABLE t (id oid); --> ERROR 0A000
-- shows: a column of type oid
CREATE TABLE t (id regclass[]); --> ERROR 0A000
CREATE TABLE t AS SELECT relkind FROM pg_class; --> ERROR 0A000
CREATE TABLE t AS SELECT json_build_object(); --> ERROR 0A000
CREATE VIEW v AS SELECT pg_typeof(1); --> ERROR 0A000
CREATE TABLE t (a name, b name[]);
ALTER TABLE t ADD COLUMN c "char"; --> ERROR 0A000
ALTER TABLE t ALTER a TYPE regtype USING 'int'; --> ERROR 0A000
CREATE VIEW v AS SELECT user AS who;
SELECT pg_typeof(who) FROM v; --> text
SELECT table_name, type FROM system.columns ORDER BY 1, 2; --> t|text; t|text[]; v|text

-- case: it cannot be changed
DELETE FROM pg_class; --> ERROR 42501
INSERT INTO pg_catalog.pg_am VALUES (1); --> ERROR 42501
CREATE TABLE information_schema.t (id int); --> ERROR 42501
SELECT has_table_privilege('pg_class', 'insert'), has_schema_privilege('system', 'create'); --> f|f

-- case: what it lacks is refused by name
SELECT * FROM pg_stat_bgwriter; --> ERROR 0A000
-- shows: "pg_stat_bgwriter"
SELECT * FROM information_schema.sql_features; --> ERROR 0A000
SELECT pg_get_functiondef(1); --> ERROR 0A000
SELECT 'simple'::regconfig; --> ERROR 0A000
SELECT pg_encoding_to_char(8); --> ERROR 0A000
SELECT json_build_object('a', 1) -> 'a'; --> ERROR 0A000
SELECT array_position('1 2'::oidvector, 1); --> ERROR 0A000
SELECT information_schema._pg_expandarray('{a}'::text[]); --> ERROR 0A000
SELECT xxhash64(1::oid); --> ERROR 42804

-- case: a name is never cut
SELECT length(repeat('x', 100)::name); --> 100

-- case: sizes and counts are those of the partitions
CREATE TABLE t AS SELECT generate_series(1, 100) AS id;
DELETE FROM t WHERE id <= 2;
SELECT pg_relation_size('t', 'main') = pg_relation_size('t'), pg_relation_size('t', 'fsm'); --> t|0
SELECT pg_relation_size('t') = sum(data_bytes), pg_indexes_size('t') = sum(index_bytes), pg_table_size('t') = sum(data_bytes + manifest_bytes) FROM system.partitions; --> t|t|t
SELECT pg_total_relation_size(table_name) = bytes, pg_database_size('winnow') = bytes FROM system.tables; --> t|t
SELECT reltuples, n_live_tup, n_dead_tup FROM pg_class JOIN pg_stat_user_tables ON oid = relid; --> 98|98|2

-- case: options, defaults and views are as they were written
CREATE TABLE t (a timestamptz, b timestamptz DEFAULT now()+'1 day') WITH (time_column = 'b', false_rate_pct = 0.5);
CREATE VIEW v AS select a from t;
SELECT reloptions FROM pg_class WHERE relname = 't'; --> {time_column=b,false_rate_pct=0.5}
SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef; --> now()+'1 day'
SELECT '<' || pg_get_viewdef('v') || '>', pg_get_viewdef('pg_tables'); --> < select a from t;>|NULL

-- case: the schema system is listed
SELECT table_type FROM information_schema.tables WHERE table_schema = 'system' AND table_name = 'partitions'; --> VIEW
SELECT 'system.tables'::regclass, pg_table_is_visible('system.tables'::regclass); --> system.tables|f
SELECT name, context FROM pg_settings WHERE name IN ('server_version', 'statement_timeout') ORDER BY 1; --> server_version|internal; statement_timeout|user

-- case: xmin changes with the schema
CREATE TABLE t (id int);
CREATE TABLE seen AS SELECT xmin::text AS before FROM pg_class WHERE relname = 't';
ALTER TABLE t ADD COLUMN b int;
SELECT age(xmin) < age(before::xid) FROM pg_class, seen WHERE relname = 't'; --> t

-- case: no two objects have one oid
CREATE TABLE t (a int DEFAULT 1, b int DEFAULT 2);
SELECT oid FROM (SELECT oid FROM pg_class UNION ALL SELECT oid FROM pg_type UNION ALL SELECT oid FROM pg_proc UNION ALL SELECT oid FROM pg_operator UNION ALL SELECT oid FROM pg_cast UNION ALL SELECT oid FROM pg_namespace UNION ALL SELECT oid FROM pg_attrdef UNION ALL SELECT oid FROM pg_roles) o GROUP BY 1 HAVING count(*) > 1; --> (none)
