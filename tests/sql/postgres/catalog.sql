-- The catalog's types and functions. tests/server/clients compares its tables with PostgreSQL's.

-- case: oid
SELECT '123'::oid, 123::oid = '123', (-1)::oid, '-1'::oid::int, 4294967295::oid::bigint, ' 7 '::oid < 8; --> 123|t|4294967295|-1|4294967295|t
SELECT 'x'::oid; --> ERROR 22P02
SELECT '4294967296'::oid; --> ERROR 22003
SELECT 4294967296::oid; --> ERROR 22003
SELECT 1::oid + 1; --> ERROR 42883
SELECT 1::oid = 1.0; --> ERROR 42883
SELECT 1::oid = '1'::text; --> ERROR 42883
SELECT 1.5::oid; --> ERROR 42846
SELECT min(o), max(o), array_agg(o ORDER BY o), pg_typeof(coalesce(1, min(o))) FROM unnest('{4294967295,1}'::oid[]) o; --> 1|4294967295|{1,4294967295}|oid
SELECT 'a' || 1::oid, 2::oid || 'b', 1::oid IN (1, 2), 3::oid = ANY (ARRAY[1, 2]), to_jsonb(1::oid); --> a1|2b|t|f|"1"

-- case: an oid is compared with a stored integer by its bits
CREATE TABLE t (i int, b bigint);
INSERT INTO t VALUES (-1, 4294967295), (5::oid, 5::oid);
SELECT i FROM t WHERE i = 4294967295::oid; --> -1
SELECT b FROM t WHERE b > 6::oid; --> 4294967295
SELECT i FROM t WHERE i IN (SELECT unnest('{4294967295,6}'::oid[])); --> -1

-- case: name and "char"
SELECT 'abc'::name = 'abc'::text, pg_typeof('a'::name || 'b'), upper('a'::name), 12::name, '12'::name::int, true::name; --> t|text|A|12|12|t
SELECT pg_typeof(user), pg_typeof(current_schema), pg_typeof(current_database()), pg_typeof(pg_typeof(1)); --> name|name|name|regtype
SELECT pg_typeof(CASE WHEN true THEN 'a'::name ELSE 'b'::text END), pg_typeof(coalesce('a'::name, 'b'::varchar)); --> text|name
SELECT 'rx'::"char", 'r'::"char" = 'rx', 'r'::"char" = 'rx'::text, ''::"char" = '', 'é'::"char", '\101'::"char"; --> r|t|f|t|\303|A
SELECT 'r'::pg_catalog.char IN ('r', 'v', ''), 'r'::"char" = ANY (ARRAY['p', 'r']), pg_typeof('r'::"char"), '{a,b}'::"char"[]; --> t|t|"char"|{a,b}
SELECT 65::"char", (-61)::"char", 0::"char" = '', 'A'::"char"::int, 'é'::"char"::int, pg_typeof(nullif('a'::name, 'b')); --> A|\303|t|65|-61|name
SELECT 128::"char"; --> ERROR 22003
SELECT coalesce('r'::"char", 'a'::text); --> ERROR 42804

-- case: regclass
CREATE TABLE t (id int);
CREATE TABLE "Odd ""Name" (id int);
SELECT 't'::regclass, ' PUBLIC . T '::regclass, '"Odd ""Name"'::regclass, 'pg_class'::regclass::oid, 'information_schema.tables'::regclass; --> t|t|"Odd ""Name"|1259|information_schema.tables
SELECT 1259::regclass, '1259'::regclass, 0::regclass, '-'::regclass::oid, 999999::regclass, NULL::regclass; --> pg_class|pg_class|-|0|999999|NULL
SELECT oid::regclass::text FROM pg_class WHERE oid IN ('t'::regclass, 'pg_type'::regclass) ORDER BY oid::regclass; --> pg_type; t
SELECT relname FROM pg_class WHERE oid::regclass IN ('t', 'pg_am') ORDER BY 1; --> pg_am; t
SELECT n::regclass, n::regclass || '!' FROM (VALUES ('t'), ('pg_catalog.pg_am')) v (n); --> t|t!; pg_am|pg_am!
SELECT '{t,pg_class}'::regclass[], ARRAY[1259]::regclass[], '{1259}'::oid[]::regclass[]::text[], to_jsonb('t'::regclass); --> {t,pg_class}|{pg_class}|{pg_class}|"t"
SELECT to_regclass('t'), to_regclass('absent'), to_regclass('absent.t'), to_regclass('1259'), to_regclass('"T"'); --> t|NULL|NULL|NULL|NULL
SELECT 'absent'::regclass; --> ERROR 42P01
SELECT 'absent.t'::regclass; --> ERROR 3F000
SELECT 'a b'::regclass; --> ERROR 42602
SELECT ''::regclass; --> ERROR 42602
SELECT '"t'::regclass; --> ERROR 42602
SELECT 'a.b.c.d'::regclass; --> ERROR 42601
SELECT 'other.public.t'::regclass; --> ERROR 0A000
SELECT 't'::regclass = 't'; --> ERROR 22P02
SELECT 't'::regclass::regtype; --> ERROR 42846
PREPARE p (regclass) AS SELECT attname, $1 FROM pg_attribute WHERE attrelid = $1 AND attnum > 0;
EXECUTE p ('t'); --> id|t

-- case: the other references
SELECT 'int'::regtype, 'varchar(3)[]'::regtype, '_int8'::regtype, 'timestamp(3) with time zone'::regtype, '"char"'::regtype, 'float(3)'::regtype; --> integer|character varying[]|bigint[]|timestamp with time zone|"char"|real
SELECT 'pg_catalog.int2'::regtype::oid, 1184::regtype, 'anyarray'::regtype, pg_typeof(1) = 'int4'::regtype; --> 21|timestamp with time zone|anyarray|t
SELECT to_regtype('uuid'), to_regtype('absent'), to_regtype('public.absent'), to_regtype('absent.text'); --> uuid|NULL|NULL|NULL
SELECT 'absent'::regtype; --> ERROR 42704
SELECT 'int int'::regtype; --> ERROR 42601
SELECT 'public'::regnamespace::oid, 11::regnamespace, to_regnamespace('absent'), to_regrole('absent'); --> 2200|pg_catalog|NULL|NULL
SELECT 'absent'::regnamespace; --> ERROR 3F000
SELECT 'absent'::regrole; --> ERROR 42704
SELECT 'now'::regproc, 'split_part(text, text, int)'::regprocedure, 'pi()'::regprocedure::regproc, 'abs(numeric(3, 1))'::regprocedure::regproc; --> now|split_part(text,text,integer)|pi|pg_catalog.abs
SELECT to_regproc('abs'), to_regproc('absent'), to_regprocedure('abs(text)'); --> NULL|NULL|NULL
SELECT oid::regoperator, oid::regoper, oid::regoper::regoperator::oid = oid FROM pg_operator WHERE oprname = '-' AND oprright = 21 AND oprleft IN (0, 21) ORDER BY oprleft; --> -(NONE,smallint)|pg_catalog.-|t; -(smallint,smallint)|pg_catalog.-|t
SELECT 'abs'::regproc; --> ERROR 42725
SELECT 'absent'::regproc; --> ERROR 42883
SELECT 'abs'::regprocedure; --> ERROR 22P02

-- case: oidvector counts from 0
SELECT proargtypes, proargtypes[0], proargtypes[3], array_lower(proargtypes, 1), array_upper(proargtypes, 1), oidvectortypes(proargtypes), 23 = ANY (proargtypes) FROM pg_proc WHERE proname = 'split_part'; --> 25 25 23|25|NULL|0|2|text, text, integer|t
SELECT unnest('1 2'::oidvector), array_length(''::oidvector, 1), array_to_string('23 25'::oidvector::regtype[], '+'), cardinality('1 2'::oidvector::int[]), cardinality('1'::oidvector::oid[]); --> 1|0|integer+text|2|1; 2|0|integer+text|2|1

-- case: names with their schema
SELECT 'a' OPERATOR(pg_catalog.~) 'A' COLLATE pg_catalog.default, 1 operator ( + ) 2 * 3, OPERATOR(pg_catalog.-) 1, 1 OPERATOR(pg_catalog.=) ANY ('{1}'), 1 OPERATOR(!=) 1; --> f|7|-1|t|f
SELECT '1'::pg_catalog.int4, CAST('abc' AS pg_catalog.varchar(2)), '{1}'::pg_catalog.int2[], 'a'::information_schema.sql_identifier; --> 1|ab|{1}|a
SELECT 1::public.int4; --> ERROR 42704
SELECT 1::absent.int4; --> ERROR 3F000
SELECT public.abs(1); --> ERROR 42883
SELECT pg_catalog.pg_class.relname FROM pg_catalog.pg_class WHERE pg_class.oid = 1259 AND tableoid = oid; --> pg_class
SELECT * FROM pg_catalog.absent; --> ERROR 42P01

-- case: fields of a set-returning function's rows
SELECT (information_schema._pg_expandarray('{a,NULL}'::text[])).x, (jsonb_each('{"k": 1}')).key; --> a|k; NULL|NULL
SELECT k, (k).x, (v.k).n FROM (SELECT information_schema._pg_expandarray('{7,-8}'::int2[]) AS k) v; --> (7,1)|7|1; (-8,2)|-8|2
SELECT * FROM information_schema._pg_expandarray('{7,8}'::oid[]); --> 7|1; 8|2
SELECT (information_schema._pg_expandarray('{7}'::int2[])).absent; --> ERROR 42703
SELECT (1).x; --> ERROR 42809

-- case: parse_ident
SELECT parse_ident(' Public . "A ""b" '), parse_ident('é$1'), parse_ident('a.f(int)', false); --> {public,"A \"b"}|{é$1}|{a,f}
SELECT parse_ident('a.f(int)'); --> ERROR 22023
SELECT parse_ident('a.', false); --> ERROR 22023
SELECT parse_ident('""'); --> ERROR 22023
SELECT parse_ident('1a'); --> ERROR 22023

-- case: json_build_object
SELECT json_build_object('a', 1.50, 'b"', 'x', 1, NULL, 'c', ARRAY[1e30::float8, 'NaN'], 'd', json_build_object(), 'e', '{"k":[1,2]}'::jsonb, 'f', timestamp '2026-01-01'); --> {"a" : 1.50, "b\"" : "x", "1" : null, "c" : [1e+30,"NaN"], "d" : {}, "e" : {"k": [1, 2]}, "f" : "2026-01-01T00:00:00"}
SELECT json_build_object('b', true, 'a', 1)::jsonb, to_jsonb(json_build_object('b', 1)); --> {"a": 1, "b": true}|{"b": 1}
SELECT json_build_object('a'); --> ERROR 22023

-- case: types and their modifiers
CREATE TABLE t (a varchar(8), b numeric(10, 2), c numeric(3, -1), d timestamptz(3), e interval(2), f varchar(2)[], g timestamp, h real);
SELECT atttypmod, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 ORDER BY attnum; --> 12|character varying(8); 655366|numeric(10,2); 198659|numeric(3,-1); 3|timestamp(3) with time zone; 2147418114|interval(2); 6|character varying(2)[]; -1|timestamp without time zone; -1|real
SELECT format_type(1043, NULL), format_type(0, -1), format_type(999999, -1), format_type(NULL, 1), format_type(18, -1), format_type(2276, -1); --> character varying|-|???|NULL|"char"|"any"

-- case: the catalog follows the transaction
BEGIN;
CREATE TABLE t (a int NOT NULL, b int, c text DEFAULT 'x');
ALTER TABLE t DROP COLUMN b, ADD COLUMN d int DEFAULT 4;
SELECT column_name, ordinal_position, is_nullable, column_default FROM information_schema.columns WHERE table_name = 't' ORDER BY 2; --> a|1|NO|NULL; c|3|YES|'x'::text; d|4|YES|4
ROLLBACK;
SELECT to_regclass('t'), count(*) FROM pg_tables WHERE schemaname = 'public'; --> NULL|0

-- case: an oid outlasts a new name, and is never used again
CREATE TABLE t (id int);
CREATE TABLE oids AS SELECT 't'::regclass::bigint AS first;
ALTER TABLE t RENAME TO u;
SELECT first::regclass FROM oids; --> u
DROP TABLE u;
CREATE TABLE u (id int);
SELECT first = 'u'::regclass, pg_table_is_visible(first), pg_table_size(first), has_table_privilege(first, 'select') FROM oids; --> f|NULL|NULL|NULL

-- case: pg_catalog comes before public
CREATE TABLE public.pg_type (own int);
SELECT count(*) > 0 FROM pg_type; --> t
SELECT oid::regclass, pg_table_is_visible(oid) FROM pg_class WHERE relname = 'pg_type' ORDER BY oid; --> pg_type|t; public.pg_type|f

-- case: views and tables made from the catalog
CREATE VIEW names AS SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = 'public';
CREATE TABLE copied AS SELECT relname, ARRAY[relname] AS list FROM pg_class WHERE oid = 1259;
INSERT INTO copied (relname) SELECT oid::regclass FROM pg_class WHERE oid = 1247;
SELECT * FROM names ORDER BY 1; --> copied|BASE TABLE; names|VIEW
SELECT * FROM copied ORDER BY 1; --> pg_class|{pg_class}; pg_type|NULL

-- case: privileges
CREATE TABLE t (id int);
SELECT has_table_privilege('t', 'SELECT, insert'), has_table_privilege(user, 't'::regclass, 'update with grant option'), has_table_privilege('public', 't', 'select'), has_table_privilege('public', 'pg_class', 'select'); --> t|t|f|t
SELECT has_column_privilege('t', 'id', 'select'), has_column_privilege('t', 9::int2, 'select'), has_any_column_privilege('t', 'insert'), has_table_privilege('t', NULL); --> t|NULL|t|NULL
SELECT has_schema_privilege('public', 'create'), has_database_privilege(current_database(), 'connect'), has_function_privilege('pi()', 'execute'), has_type_privilege('int', 'usage'), pg_has_role(user, 'member'); --> t|t|t|t|t
SELECT has_table_privilege('t', 'usage'); --> ERROR 22023
SELECT has_sequence_privilege(999999, 'usage'); --> NULL
SELECT has_sequence_privilege('t', 'usage'); --> ERROR 42809
SELECT has_table_privilege('absent', 'select'); --> ERROR 42P01
SELECT has_table_privilege('absent', 't', 'select'); --> ERROR 42704
SELECT has_column_privilege('t', 'absent', 'select'); --> ERROR 42703
SELECT has_schema_privilege('PUBLIC', 'usage'); --> ERROR 3F000
SELECT has_database_privilege('absent', 'connect'); --> ERROR 3D000

-- case: what there is none of
CREATE TABLE t (id int);
SELECT obj_description('t'::regclass), obj_description('t'::regclass, 'pg_class'), col_description('t'::regclass, 1), pg_get_viewdef('t'), pg_get_serial_sequence('t', 'id'), pg_get_indexdef(1), pg_get_userbyid(1); --> NULL|NULL|NULL|NULL|NULL|NULL|unknown (OID=1)
SELECT pg_get_serial_sequence('t', 'absent'); --> ERROR 42703
SELECT pg_relation_size('t', 'main'), pg_relation_size('t', 'vm'), pg_relation_size(999999, 'main'); --> 0|0|NULL
SELECT pg_relation_size('t', 'absent'); --> ERROR 22023
SELECT pg_is_in_recovery(), pg_my_temp_schema(), current_schemas(false), (current_schemas(true))[1], pg_encoding_to_char(6); --> f|0|{public}|pg_catalog|UTF8
SELECT * FROM pg_options_to_table('{a=1=2,b}'); --> a|1=2; b|NULL
