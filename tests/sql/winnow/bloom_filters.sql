-- Spark's Bloom filter functions. The hashes and the bytes are those that Spark 4.1.2 gives.

-- case: xxhash64
SELECT xxhash64(NULL), xxhash64(NULL::int, NULL::text); --> 42|42
SELECT xxhash64(1) = xxhash64(1::smallint), xxhash64(1) = xxhash64(true), xxhash64(1) = xxhash64(1::bigint); --> t|t|f
SELECT xxhash64(1, NULL, 2) = xxhash64(ARRAY[1, 2]), xxhash64(1, 2) = xxhash64(2, 1); --> t|f
SELECT xxhash64('-0'::float8) = xxhash64(0::float8), xxhash64(-'NaN'::real) = xxhash64('NaN'::real); --> t|t
SELECT xxhash64(date '1970-01-03') = xxhash64(2), xxhash64(timestamptz '1970-01-01 00:00:01Z') = xxhash64(1000000::bigint); --> t|t
SELECT xxhash64('192.0.2.1'::inet) = xxhash64('192.0.2.1'), xxhash64('10.0.0.0/8'::cidr) = xxhash64('10.0.0.0/8'); --> t|t
SELECT xxhash64('A0EEBC999C0B4EF8BB6D6BB9BD380A11'::uuid) = xxhash64('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'); --> t
SELECT xxhash64('ab') = xxhash64('\x6162'::bytea), xxhash64('') = 42; --> t|f
SELECT xxhash64(); --> ERROR 42883
SELECT xxhash64('{}'::jsonb); --> ERROR 42804
-- shows: Cast the value to text
SELECT xxhash64(interval '1 day'); --> ERROR 42804

-- case: a decimal is hashed by its declared precision
CREATE TABLE t (narrow numeric(18,2), wide numeric(19,2), free numeric, many numeric(30,2)[]);
INSERT INTO t VALUES (1.28, 1.28, 1.28, '{1.28,NULL}');
SELECT xxhash64(narrow) = xxhash64(128::bigint), xxhash64(free) = xxhash64(128::bigint) FROM t; --> t|t
SELECT xxhash64(wide) = xxhash64('\x0080'::bytea), xxhash64(many) = xxhash64(wide) FROM t; --> t|t
SELECT xxhash64((-1.28)::numeric(19,2)) = xxhash64('\x80'::bytea), xxhash64(0::numeric(38,0)) = xxhash64('\x00'::bytea); --> t|t
SELECT xxhash64(1000000000000000000::numeric) = xxhash64('\x0de0b6b3a7640000'::bytea); --> t
SELECT xxhash64(max(wide)) = xxhash64(coalesce(min(wide), 0)), xxhash64(max(wide)) = xxhash64('\x0080'::bytea) FROM t; --> t|t
SELECT xxhash64((SELECT wide FROM t), ARRAY[wide], -wide) = xxhash64('\x0080'::bytea, '\x0080'::bytea, '\x80'::bytea) FROM t; --> t
SELECT xxhash64(wide::numeric(9,2)) = xxhash64(narrow), xxhash64(u) = xxhash64(wide) FROM t, unnest(many) u LIMIT 1; --> t|t
SELECT xxhash64(x) IN (42, xxhash64('\x0080'::bytea)) FROM (VALUES (1.28::numeric(20,2)), (NULL)) v (x); --> t; t
CREATE VIEW v AS SELECT wide AS amount FROM t GROUP BY wide UNION ALL SELECT wide FROM t;
SELECT count(*) FROM v WHERE xxhash64(amount) = xxhash64('\x0080'::bytea); --> 2

-- case: bytes, defaults and clamps
SELECT bloom_filter_agg(xxhash64(true), 8, 100); --> \x0000000200000009000000000000000202020020200002000020000200002020
SELECT bloom_filter_agg(xxhash64(NULL::bigint), 4, 64); --> \x000000020000000b00000000000000010000000924924920
SELECT substr(f, 1, 16), length(f) FROM (SELECT bloom_filter_agg(1) f) s; --> \x00000002000000060000000000020000|1048592
SELECT substr(bloom_filter_agg(1, 5000000), 1, 16); --> \x00000002000000070000000000098968
SELECT substr(bloom_filter_agg(1, 9000000, 100000000), 1, 16); --> \x000000020000000c0000000000100000
SELECT bloom_filter_agg(1::smallint, 10::smallint, 64) = bloom_filter_agg(1::bigint, 10::bigint, 64::bigint); --> t
SELECT bloom_filter_agg(NULL::bigint), bloom_filter_agg(1) FILTER (WHERE false); --> NULL|NULL
SELECT bloom_filter_agg(1, 0); --> ERROR 22023
-- shows: number of items
SELECT bloom_filter_agg(NULL::int, 10, -1); --> ERROR 22023
-- shows: number of bits
SELECT bloom_filter_agg(1, NULL); --> ERROR 22023
SELECT bloom_filter_agg(1, 9223372036854775807); --> ERROR 22003
SELECT bloom_filter_agg(g, g * 100) FROM generate_series(1, 2) g; --> ERROR 22023
-- shows: the same in all the rows
SELECT bloom_filter_agg(1.5); --> ERROR 42883

-- case: a filter from a subquery, a column or a parameter
CREATE TABLE logs AS SELECT g AS n, g % 3 AS day, md5(g::text) AS id, md5(g::text)::uuid AS request, '10.0.0.0'::inet + g AS ip FROM generate_series(1, 9000) g;
SELECT count(*) FROM logs WHERE might_contain((SELECT bloom_filter_agg(n) FROM logs WHERE n <= 700), n); --> 700
SELECT count(*) FROM logs WHERE might_contain((SELECT bloom_filter_agg(id) FROM logs WHERE n <= 700), id); --> 700
SELECT count(*) FROM logs WHERE might_contain((SELECT bloom_filter_agg(request::text) FROM logs WHERE n <= 700), request); --> 700
SELECT count(*) FROM logs WHERE might_contain((SELECT bloom_filter_agg(ip) FROM logs WHERE n <= 700), host(ip)); --> 700
CREATE TABLE filters AS SELECT day, bloom_filter_agg(xxhash64(id), 3000, 200000) AS bits FROM logs GROUP BY day;
SELECT day FROM filters WHERE might_contain(bits, xxhash64(md5('5'))); --> 2
SELECT count(*) FROM logs l JOIN filters f ON might_contain(bits, xxhash64(id)) AND l.day = f.day; --> 9000
SELECT count(DISTINCT f) FROM (SELECT bits FROM filters WHERE day = 1 UNION ALL SELECT bloom_filter_agg(DISTINCT xxhash64(id), 3000, 200000) FROM logs WHERE day = 1) s (f); --> 1
SELECT bool_and(might_contain(f, n) AND NOT might_contain(f, n + 1)) FROM (SELECT n, bloom_filter_agg(n, 10, 1000) OVER (ORDER BY n ROWS 5 PRECEDING) f FROM logs WHERE n < 99) s; --> t
PREPARE ask AS SELECT might_contain($1, $2::bigint);
EXECUTE ask('\x0000000100000001000000018000000000000000', -438477860); --> t
EXECUTE ask('\x0000000100000001000000018000000000000000', -470); --> f
EXECUTE ask('\x0000000100000001000000018000000000000000ffff', NULL); --> NULL
EXECUTE ask(NULL, 1); --> NULL

-- case: malformed filters
SELECT might_contain('', 1); --> ERROR 22023
-- shows: too few for a header
SELECT might_contain('\x000000020000000100000000', NULL::bigint); --> ERROR 22023
SELECT might_contain('\x0000000300000001000000010000000000000000', 1); --> ERROR 22023
-- shows: its version is 3
SELECT might_contain('\x000000010000000100000000', 1); --> ERROR 22023
-- shows: it has 0 words
SELECT might_contain('\x0000000100000001ffffffff', 1); --> ERROR 22023
SELECT might_contain('\x00000001000000017fffffff0000000000000000', 1); --> ERROR 22023
-- shows: cut short
SELECT might_contain('\x0000000100000000000000010000000000000000', 1); --> ERROR 22023
SELECT might_contain('\x000000017fffffff00000001ffffffffffffffff', 1); --> ERROR 22023
-- shows: 2147483647 hash functions for 64 bits

-- case: filters are charged to the statement, and a slow one can be stopped
SET max_query_memory = '20MB';
SET spill = off;
SELECT count(f) FROM (SELECT bloom_filter_agg(g) f FROM generate_series(1, 100) g GROUP BY g) s; --> ERROR 53200
SET statement_timeout = '100ms';
SELECT length(bloom_filter_agg(g, 1, 8000000)) FROM generate_series(1, 200000) g; --> ERROR 57014
